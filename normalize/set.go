package normalize

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Mend returns s as it should be sent, and what cannot be mended.
//
// Names take their listed spelling and codes the service's case. Empty optional
// fields, a TTL on an alias and repeated values are dropped. Values keep the
// caller's text, except that they are quoted, split and escaped where the
// service needs it. A part that has an error is returned as it was.
//
// Mend checks spelling only: package policy checks the rest. It does not modify
// s, but the result may share memory with it.
func Mend(s types.ResourceRecordSet) (types.ResourceRecordSet, []*Error) {
	p := Parse(&s)
	return p.Mended(), p.Errors
}

// A Parsed is a mended set with the names that were read on the way.
type Parsed struct {
	// Set is as [Mend] spells it but for its name, which Key has. It is the given set
	// itself if nothing else needs mending.
	Set *types.ResourceRecordSet
	// Key has no Name if the set's name is invalid.
	Key Key
	// Target is an alias's target: the zero Name if there is none, or it is invalid.
	Target Name
	// Errors is what cannot be mended.
	Errors []*Error
}

// Parse is [Mend] and [KeyOf] in one reading, which copies only a set that needs
// mending. It does not modify s.
func Parse(s *types.ResourceRecordSet) Parsed {
	mended := *s
	key, target, errs := mend(&mended)
	if !untouched(&mended, s) {
		s = new(mended)
	}
	return Parsed{Set: s, Key: key, Target: target, Errors: errs}
}

// Mended returns Set with its name as the service lists it.
func (p Parsed) Mended() types.ResourceRecordSet {
	s := *p.Set
	if p.Key.Name != (Name{}) {
		s.Name = listedSpelling(s.Name, p.Key.Name)
	}
	return s
}

// untouched reports whether mend has replaced no field of the original.
func untouched(mended, original *types.ResourceRecordSet) bool {
	a, b := mended.ResourceRecords, original.ResourceRecords
	sameList := a == nil && b == nil || len(a) > 0 && &a[0] == &b[0]
	return sameList && !isLocated(original) &&
		mended.Type == original.Type && mended.TTL == original.TTL && mended.AliasTarget == original.AliasTarget &&
		mended.SetIdentifier == original.SetIdentifier && mended.MultiValueAnswer == original.MultiValueAnswer &&
		mended.HealthCheckId == original.HealthCheckId && mended.TrafficPolicyInstanceId == original.TrafficPolicyInstanceId
}

// mend replaces the fields of s that need it, but for the name. It writes through none of its pointers.
func mend(s *types.ResourceRecordSet) (key Key, target Name, errs []*Error) {
	name, err := parseName("name", rrset.Get(s.Name))
	if err != nil {
		errs = append(errs, err)
	}

	s.Type = Type(s.Type)
	switch {
	case s.Type == "":
		errs = append(errs, errorf(rule.SetType, "the type is empty"))
	case grammarOf(s.Type) == nil:
		errs = append(errs, errorf(rule.SetType, "Route 53 has no type %s", text.Quote(string(s.Type))))
	}

	s.AliasTarget = aliasOf(s)
	if s.AliasTarget != nil {
		s.TTL = nil
		s.AliasTarget, target, err = mendAlias(s.AliasTarget)
		if err != nil {
			errs = append(errs, err)
		}
	}

	s.SetIdentifier, s.HealthCheckId = orNil(s.SetIdentifier), orNil(s.HealthCheckId)
	s.TrafficPolicyInstanceId, s.MultiValueAnswer = orNil(s.TrafficPolicyInstanceId), orNil(s.MultiValueAnswer)
	if isLocated(s) {
		locate(s, asWritten).store(s)
	}
	s.ResourceRecords, errs = mendValues(s.Type, s.ResourceRecords, errs)
	return Key{name, s.Type, rrset.Get(s.SetIdentifier)}, target, errs
}

// listedSpelling returns written if it spells name as the service lists it.
func listedSpelling(written *string, name Name) *string {
	if bare, dotted := strings.CutSuffix(*written, "."); dotted && bare == name.bare {
		return written
	}
	return new(name.String())
}

// mendAlias returns a itself if it needs no mending.
func mendAlias(a *types.AliasTarget) (*types.AliasTarget, Name, *Error) {
	mended := *a
	target, err := parseName("alias target", rrset.Get(a.DNSName))
	if err != nil {
		err.Rule = rule.AliasShape
	} else {
		mended.DNSName = listedSpelling(a.DNSName, target)
	}
	if id := ZoneID(rrset.Get(a.HostedZoneId)); id == "" || id != *a.HostedZoneId {
		mended.HostedZoneId = rrset.Present(id)
	}
	if mended == *a {
		return a, target, err
	}
	return new(mended), target, err
}

func orNil[T comparable](p *T) *T {
	var zero T
	if rrset.Get(p) == zero {
		return nil
	}
	return p
}

func mendValues(t types.RRType, records []types.ResourceRecord, errs []*Error) ([]types.ResourceRecord, []*Error) {
	if len(records) == 0 {
		return nil, errs
	}
	if needsNoMending(t, records) {
		return records, errs
	}
	var room [256]byte
	var roomForSpans [4]span
	_, spans := distinctValues(room[:0], roomForSpans[:0], t, records)
	slices.SortFunc(spans, func(p, q span) int { return p.index - q.index })
	mended := make([]types.ResourceRecord, len(spans))
	for i, s := range spans {
		mended[i] = records[s.index]
		out, err := appendValue(room[:0], t, rrset.Get(mended[i].Value), asWritten)
		if err != nil {
			errs = append(errs, err)
		} else if string(out) != *mended[i].Value {
			mended[i].Value = new(string(out))
		}
	}
	return mended, errs
}

// needsNoMending knows the usual lists: one value that can be sent as it is, and a few
// different ones that are canonical.
func needsNoMending(t types.RRType, records []types.ResourceRecord) bool {
	const few = 8
	if len(records) > few {
		return false
	}
	sp := asWritten
	if len(records) > 1 {
		sp = canonical // only that shows a repeat
	}
	for i, r := range records {
		value := rrset.Get(r.Value)
		repeated := slices.ContainsFunc(records[:i], func(earlier types.ResourceRecord) bool { return *earlier.Value == value })
		if repeated || !isSpelt(t, value, sp) {
			return false
		}
	}
	return true
}

func isSpelt(t types.RRType, value string, sp spelling) bool {
	if t == types.RRTypeA {
		addr, err := netip.ParseAddr(value)
		return err == nil && addr.Is4()
	}
	var room [256]byte
	out, err := appendValue(room[:0], t, value, sp)
	return err == nil && string(out) == value
}

// Canonical returns the one spelling that all valid sets [Equal] to s have, as a
// deep copy. Parts that do not parse keep their text. Do not send it in a
// DELETE, which must repeat the set as it is listed.
func Canonical(s types.ResourceRecordSet) types.ResourceRecordSet {
	s, _ = Mend(s)
	c := rrset.Clone(&s)
	buf, spans := distinctValues(nil, nil, c.Type, c.ResourceRecords)
	c.ResourceRecords = c.ResourceRecords[:len(spans)]
	for i, sp := range spans {
		c.ResourceRecords[i].Value = new(string(sp.in(buf)))
	}
	if a := c.AliasTarget; a != nil && c.Type == types.RRTypeA {
		if n, err := parseName("", rrset.Get(a.DNSName)); err == nil {
			a.DNSName = new(awsalias.Balancer(n.bare) + ".")
		}
	}
	locate(c, canonical).store(c)
	return *c
}
