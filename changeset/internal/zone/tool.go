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

// Tools tells which record sets of a listing belong to other tools. It is not safe for
// concurrent use.
type Tools struct {
	listing *Listing
	marked  []bool // by index in the listing; built on first use
}

// NewTools returns the Tools of a listing. It does no work yet.
func NewTools(l *Listing) *Tools { return &Tools{listing: l} }

// Of returns the tool that manages the record set at an index. An ownership mark can have
// any prefix or suffix, so finding one needs the whole zone.
func (t *Tools) Of(i SetIndex) Tool {
	if TypeOf(t.listing.Key(i).Type).Has(markableTypes) && !IsACMValidation(t.listing.Set(i)) {
		t.listing.NeedWhole()
	}
	return t.OfKnown(i)
}

// OfKnown is Of with the marks that were read. It records no need.
func (t *Tools) OfKnown(i SetIndex) Tool {
	return t.identify(i, func() bool {
		if t.marked == nil {
			t.marked = t.listing.findMarked()
		}
		return t.marked[i]
	})
}

// OfByDefaultMark is Of for marks with no prefix or suffix, which needs only a few names:
// www and a-www for the A record set of www, and cname-www if that is an alias.
func (t *Tools) OfByDefaultMark(i SetIndex) Tool {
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

func (t *Tools) identify(i SetIndex, hasMark func() bool) Tool {
	s, typ := t.listing.Set(i), TypeOf(t.listing.Key(i).Type)
	switch {
	case IsACMValidation(s):
		return ACM
	case typ == TXTType && isMark(s), typ.Has(markableTypes) && hasMark():
		return ExternalDNS
	}
	return NoTool
}
