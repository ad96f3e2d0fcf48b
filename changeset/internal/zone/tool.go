package zone

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A Tool is another program that manages record sets in a zone.
type Tool uint8

// The tools that can be recognized from their record sets.
const (
	NoTool      Tool = iota
	ACM              // a CNAME that validates a certificate
	ExternalDNS      // an ownership mark, which is a TXT record set, or a record set that has one
)

// IsACMValidation reports whether a record set is a CNAME by which AWS Certificate Manager
// issues and renews a certificate.
func IsACMValidation(s *Set) bool {
	return normalize.Type(s.Type) == types.RRTypeCname && len(s.ResourceRecords) > 0 &&
		strings.Contains(strings.ToLower(rrset.Get(s.ResourceRecords[0].Value)), ".acm-validations.")
}

func isMark(s *Set) bool {
	return s != nil && slices.ContainsFunc(s.ResourceRecords, func(r types.ResourceRecord) bool {
		return strings.HasPrefix(strings.TrimPrefix(rrset.Get(r.Value), `"`), "heritage=external-dns")
	})
}

// markWords has the types that external-dns marks, by the word for each in a mark's name.
var markWords = map[string]types.RRType{
	"a": types.RRTypeA, "aaaa": types.RRTypeAaaa, "cname": types.RRTypeCname,
	"ns": types.RRTypeNs, "mx": types.RRTypeMx, "srv": types.RRTypeSrv, "naptr": types.RRTypeNaptr,
}

const markableTypes = AddressTypes | CNAMEType | NSType | typeMX | typeSRV | typeNAPTR

// Tools tells which record sets of a listing belong to other tools. It is not safe for
// concurrent use.
type Tools struct {
	listing *Listing
	marked  map[int32]bool // by index in the listing; built on first use
}

// NewTools returns the Tools of a listing. It does no work yet.
func NewTools(l *Listing) *Tools { return &Tools{listing: l} }

// Of returns the tool that manages the record set at an index. An ownership mark can have
// any prefix or suffix, so finding one needs the whole zone.
func (t *Tools) Of(i int32) Tool {
	if TypeOf(t.listing.Key(i).Type).Has(markableTypes) && !IsACMValidation(t.listing.Set(i)) {
		t.listing.NeedWhole()
	}
	return t.OfKnown(i)
}

// OfKnown is Of with the marks that were read. It records no need.
func (t *Tools) OfKnown(i int32) Tool {
	return t.identify(i, func() bool {
		if t.marked == nil {
			t.marked = t.listing.findMarked()
		}
		return t.marked[i]
	})
}

// OfByDefaultMark is Of for marks with no prefix or suffix, which needs only a few names:
// www and a-www for the A record set of www, and cname-www if that is an alias.
func (t *Tools) OfByDefaultMark(i int32) Tool {
	return t.identify(i, func() bool {
		l, key := t.listing, t.listing.Key(i)
		prefixes := []string{"", strings.ToLower(string(key.Type)) + "-"}
		if l.Set(i).AliasTarget != nil {
			prefixes = append(prefixes, "cname-")
		}
		return slices.ContainsFunc(prefixes, func(prefix string) bool {
			mark := Set{Name: new(prefix + key.Name.Bare()), Type: types.RRTypeTxt, SetIdentifier: &key.SetID}
			return isMark(l.Set(l.FindLike(&mark)))
		})
	})
}

func (t *Tools) identify(i int32, hasMark func() bool) Tool {
	s, typ := t.listing.Set(i), TypeOf(t.listing.Key(i).Type)
	switch {
	case IsACMValidation(s):
		return ACM
	case typ == TXTType && isMark(s), typ.Has(markableTypes) && hasMark():
		return ExternalDNS
	}
	return NoTool
}

func (l *Listing) findMarked() map[int32]bool {
	marked := map[int32]bool{}
	for first := range l.entries {
		if !l.entries[first].types.Has(TXTType) {
			continue
		}
		for i := range l.from(int32(first)) {
			if key := l.Key(i); key.Type == types.RRTypeTxt && isMark(l.Set(i)) {
				for _, owned := range l.markedBy(key) {
					marked[owned] = true
				}
			}
		}
	}
	return marked
}

// A markReading is one way to read a mark's name: as the name of a record set, with some
// text before or after its first label. That text is the prefix or suffix and the type.
type markReading struct{ name, affix string }

// markedBy returns the record sets that a mark stands for. Of the readings of its name, the
// longest name that has such record sets wins: a-my-app marks my-app rather than app.
func (l *Listing) markedBy(mark normalize.Key) []int32 {
	var best []int32
	longest := 0
	consider := func(r markReading) {
		if len(r.name) <= longest {
			return
		}
		if sets := l.setsOfReading(r, mark.SetID); len(sets) > 0 {
			best, longest = sets, len(r.name)
		}
	}
	name := mark.Name.Bare()
	// A mark of the old format has no type, and then nothing need separate its affix.
	hasType := typesNamedIn(strings.TrimSuffix(name, l.Apex.Bare())) != 0
	isBoundary := func(c byte) bool { return !hasType || isSeparator(rune(c)) }

	label, _, _ := strings.Cut(name, ".")
	typePrefix := typePrefixOf(label)
	// a-gone.example.com is a mark left behind, rather than the apex's with the prefix a-gone.
	mayBeOfApex := typePrefix == "" || strings.HasSuffix(label, "-")
	for start := 0; start <= len(name)-len(l.Apex.Bare()); start++ {
		if (start == 0 || isBoundary(name[start-1])) && (name[start:] != l.Apex.Bare() || start == 0 || mayBeOfApex) {
			consider(markReading{name[start:], name[:start]})
		}
	}
	if longest >= len(name)-len(typePrefix) {
		return best
	}
	for parent := mark.Name.Parent(); parent != (normalize.Name{}) && parent.In(l.Apex); parent = parent.Parent() {
		head := name[:len(name)-len(parent.Bare())-1]
		for end := len(label); end > len(typePrefix); end-- {
			if end < len(head) && isBoundary(head[end]) {
				consider(markReading{head[len(typePrefix):end] + "." + parent.Bare(), typePrefix + head[end:]})
			}
		}
	}
	return best
}

// setsOfReading returns the record sets at a reading's name that agree with its type, if it
// has one, and with the mark's set identifier.
func (l *Listing) setsOfReading(r markReading, setID string) []int32 {
	first := l.lookUp(r.name)
	if first == None {
		return nil
	}
	named := typesNamedIn(r.affix)
	var sets []int32
	for _, t := range markWords {
		i := l.findAt(first, t, setID)
		if i == None {
			continue
		}
		// external-dns treats an alias as a CNAME.
		isAlias := l.Set(i).AliasTarget != nil
		if named == 0 || named.Has(TypeOf(t)) || isAlias && named.Has(CNAMEType) {
			sets = append(sets, i)
		}
	}
	return sets
}

func isSeparator(c rune) bool { return c == '-' || c == '.' || c == '_' }

// typesNamedIn returns the markable types that are words of a text.
func typesNamedIn(affix string) Types {
	var named Types
	for word := range strings.FieldsFuncSeq(affix, isSeparator) {
		if t, ok := markWords[word]; ok {
			named |= TypeOf(t)
		}
	}
	return named
}

// typePrefixOf returns "a-" for a-www, and "" for a label that starts with no type.
func typePrefixOf(label string) string {
	word, _, found := strings.Cut(label, "-")
	if !found || markWords[word] == "" {
		return ""
	}
	return label[:len(word)+1]
}
