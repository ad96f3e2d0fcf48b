package zone

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// This file finds the record sets that external-dns has marked as its own. A mark's name is
// its record set's, with text before or after the first label: the type, and a prefix or
// suffix of the user's choice. Here that text is called the affix.

// markableTypes are the types that external-dns marks.
const markableTypes = AddressTypes | CNAMEType | NSType | typeMX | typeSRV | typeNAPTR

// markable has each of markableTypes with its word in a mark's name.
var markable = [...]struct {
	word   string
	rrType types.RRType
	bit    Types
}{
	{"a", types.RRTypeA, typeA},
	{"aaaa", types.RRTypeAaaa, typeAAAA},
	{"cname", types.RRTypeCname, CNAMEType},
	{"ns", types.RRTypeNs, NSType},
	{"mx", types.RRTypeMx, typeMX},
	{"srv", types.RRTypeSrv, typeSRV},
	{"naptr", types.RRTypeNaptr, typeNAPTR},
}

func isMark(s *Set) bool {
	return s != nil && slices.ContainsFunc(s.ResourceRecords, func(r types.ResourceRecord) bool {
		return strings.HasPrefix(strings.TrimPrefix(rrset.Get(r.Value), `"`), "heritage=external-dns")
	})
}

// findMarked says of each record set whether a mark stands for it.
func (l *Listing) findMarked() []bool {
	marked := make([]bool, l.Len())
	search := markSearch{listing: l}
	for i := range l.Known {
		if !isMark(l.Set(i)) || l.Key(i).Type != types.RRTypeTxt {
			continue
		}
		for _, owned := range search.run(l.Key(i)) {
			marked[owned] = true
		}
	}
	return marked
}

// A markSearch finds the record sets that a mark stands for. Where the mark's name can be
// read in several ways, the longest name that has such record sets wins: a-my-app marks
// my-app rather than app.
type markSearch struct {
	listing *Listing
	mark    normalize.Key

	// These describe the best reading so far.
	found       []SetIndex
	name, affix string
}

// run returns the record sets of a mark. The next call reuses the slice.
func (s *markSearch) run(mark normalize.Key) []SetIndex {
	*s = markSearch{listing: s.listing, mark: mark, found: s.found[:0]}
	name := mark.Name.Bare()
	// A mark of the old format has no type, and then nothing need separate its affix.
	hasType := typesNamedIn(strings.TrimSuffix(name, s.listing.Apex.Bare())) != 0
	s.tryPrefixes(hasType)
	if s.name != name && (s.name == "" || !endsInType(s.affix)) {
		s.trySuffixes(hasType)
	}
	return s.found
}

func (s *markSearch) tryPrefixes(needsSeparator bool) {
	name, apex := s.mark.Name.Bare(), s.listing.Apex.Bare()
	last := len(name) - len(apex)
	// a-gone.example.com is a mark left behind, rather than the apex's with the prefix a-gone.
	if label, _, _ := strings.Cut(name, "."); last > 0 && typePrefixOf(label) != "" && !strings.HasSuffix(label, "-") {
		last--
	}
	for start := 0; start <= last && s.name == ""; start++ {
		if start == 0 || !needsSeparator || isSeparator(name[start-1]) {
			s.try(name[start:], name[:start])
		}
	}
}

func (s *markSearch) trySuffixes(needsSeparator bool) {
	name, apex := s.mark.Name.Bare(), s.listing.Apex
	label, _, _ := strings.Cut(name, ".")
	typePrefix := typePrefixOf(label)
	// A suffix can have dots, so any ancestor of the mark may be the record set's parent.
	for parent := s.mark.Name.Parent(); parent != (normalize.Name{}) && parent.In(apex); parent = parent.Parent() {
		head := name[:len(name)-len(parent.Bare())-1]
		for end := min(len(label), len(head)-1); end > len(typePrefix); end-- {
			if !needsSeparator || isSeparator(head[end]) {
				s.try(head[len(typePrefix):end]+"."+parent.Bare(), typePrefix+head[end:])
			}
		}
	}
}

// try adopts a reading if it is longer than the best so far, and its name has record sets
// with the mark's set identifier and with the affix's type, if that names one.
func (s *markSearch) try(name, affix string) {
	l := s.listing
	first := l.lookUp(name)
	if first == None {
		first = l.lookUp(withWildcard(name))
	}
	if first == None || len(name) <= len(s.name) {
		return
	}
	var named Types
	present := l.entries[first].types & markableTypes
	if present != 0 {
		named = typesNamedIn(affix)
	}
	for k := range markable {
		t := &markable[k]
		if !present.Has(t.bit) {
			continue
		}
		i := l.findAt(first, t.rrType, s.mark.SetID)
		// external-dns treats an alias as a CNAME.
		if i == None || named != 0 && !named.Has(t.bit) && (!named.Has(CNAMEType) || l.Set(i).AliasTarget == nil) {
			continue
		}
		if s.name != name {
			s.found, s.name, s.affix = s.found[:0], name, affix
		}
		s.found = append(s.found, i)
	}
}

// withWildcard undoes external-dns's --txt-wildcard-replacement, for the usual words. It
// returns "" for a name that starts with none of them.
func withWildcard(name string) string {
	switch label, parent, _ := strings.Cut(name, "."); label {
	case "wildcard", "any", "star":
		return dnsname.Star + "." + parent
	}
	return ""
}

func isSeparator(c byte) bool { return c == '-' || c == '.' || c == '_' }

// typeOfWord returns the type that a word of a mark's name stands for, or none.
func typeOfWord(word string) Types {
	for k := range markable {
		if markable[k].word == word {
			return markable[k].bit
		}
	}
	return 0
}

// typesNamedIn returns the types that are words of a text.
func typesNamedIn(text string) Types {
	var named Types
	start := 0
	for end := range len(text) + 1 {
		if end == len(text) || isSeparator(text[end]) {
			named |= typeOfWord(text[start:end])
			start = end + 1
		}
	}
	return named
}

// typePrefixOf returns "a-" for a-www, and "" for a label that starts with no type.
func typePrefixOf(label string) string {
	word, _, found := strings.Cut(label, "-")
	if !found || typeOfWord(word) == 0 {
		return ""
	}
	return label[:len(word)+1]
}

// endsInType reports whether an affix ends as "a-" and "own.a-" do.
func endsInType(affix string) bool {
	rest, found := strings.CutSuffix(affix, "-")
	return found && typeOfWord(rest[strings.LastIndexAny(rest, "-._")+1:]) != 0
}
