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

// Mend returns s as it should be sent, and the errors that it cannot fix. Use this when you
// send the record set yourself; to display or hash it, use [Canonical].
//
// Names take the form that Route 53 lists, and codes take its case. Empty optional fields, a
// TTL on an alias and repeated values are dropped. Values keep the caller's text, except that
// they are quoted, split and escaped where Route 53 needs it. A part that has an error is
// returned as it was.
//
// Mend checks syntax only: package policy checks the rest. It does not modify s, but the
// result may share memory with it.
func Mend(s types.ResourceRecordSet) (types.ResourceRecordSet, []*Error) {
	p := Parse(&s)
	return p.Mended(), p.Errors
}

// A Parsed is a normalized record set with the names that were read on the way.
type Parsed struct {
	// Set is what [Mend] returns, except that its name is still as given; Key has the parsed name.
	// It is the given record set itself if nothing else had to change.
	Set *types.ResourceRecordSet
	// Key has no Name if the record set's name is invalid.
	Key Key
	// Target is an alias's target: the zero Name if there is none, or it is invalid.
	Target Name
	// Errors lists the faults that could not be fixed.
	Errors []*Error
}

// Parse does the work of [Mend] and [KeyOf] in one pass. Use this when both are needed for
// many record sets: it copies only one that must change. It does not modify s.
func Parse(s *types.ResourceRecordSet) Parsed {
	normalized := *s
	key, target, errs := normalizeFields(&normalized)
	if !untouched(&normalized, s) {
		s = new(normalized)
	}
	return Parsed{Set: s, Key: key, Target: target, Errors: errs}
}

// Mended returns Set with its name as Route 53 lists it.
func (p Parsed) Mended() types.ResourceRecordSet {
	s := *p.Set
	if p.Key.Name != (Name{}) {
		s.Name = listedForm(s.Name, p.Key.Name)
	}
	return s
}

// untouched reports whether normalizeFields has replaced no field of the original.
func untouched(normalized, original *types.ResourceRecordSet) bool {
	a, b := normalized.ResourceRecords, original.ResourceRecords
	sameList := a == nil && b == nil || len(a) > 0 && &a[0] == &b[0]
	return sameList &&
		normalized.Region == original.Region && normalized.Failover == original.Failover && normalized.GeoLocation == original.GeoLocation &&
		original.GeoProximityLocation == nil && original.CidrRoutingConfig == nil && original.AZAffinity == nil &&
		normalized.Type == original.Type && normalized.TTL == original.TTL && normalized.AliasTarget == original.AliasTarget &&
		normalized.SetIdentifier == original.SetIdentifier && normalized.MultiValueAnswer == original.MultiValueAnswer &&
		normalized.HealthCheckId == original.HealthCheckId && normalized.TrafficPolicyInstanceId == original.TrafficPolicyInstanceId
}

// normalizeFields replaces each field of s, other than its name, that Route 53 would not
// accept as it is. It writes through none of the pointers in s.
func normalizeFields(s *types.ResourceRecordSet) (key Key, target Name, errs []*Error) {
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
		s.AliasTarget, target, err = normalizeAlias(s.AliasTarget)
		if err != nil {
			errs = append(errs, err)
		}
	}

	s.SetIdentifier, s.HealthCheckId = orNil(s.SetIdentifier), orNil(s.HealthCheckId)
	s.TrafficPolicyInstanceId, s.MultiValueAnswer = orNil(s.TrafficPolicyInstanceId), orNil(s.MultiValueAnswer)
	if isLocated(s) {
		locate(s, asWritten).store(s)
	}
	s.ResourceRecords, errs = normalizeValues(s.Type, s.ResourceRecords, errs)
	return Key{name, s.Type, rrset.Get(s.SetIdentifier)}, target, errs
}

// listedForm returns written if it writes name as Route 53 lists it.
func listedForm(written *string, name Name) *string {
	if bare, dotted := strings.CutSuffix(*written, "."); dotted && bare == name.bare {
		return written
	}
	return new(name.String())
}

// normalizeAlias returns a itself if it needs no normalizing.
func normalizeAlias(a *types.AliasTarget) (*types.AliasTarget, Name, *Error) {
	normalized := *a
	target, err := parseName("alias target", rrset.Get(a.DNSName))
	if err != nil {
		err.Rule = rule.AliasShape
	} else {
		normalized.DNSName = listedForm(a.DNSName, target)
	}
	if id := ZoneID(rrset.Get(a.HostedZoneId)); id == "" || id != *a.HostedZoneId {
		normalized.HostedZoneId = rrset.Present(id)
	}
	if normalized == *a {
		return a, target, err
	}
	return new(normalized), target, err
}

func orNil[T comparable](p *T) *T {
	var zero T
	if rrset.Get(p) == zero {
		return nil
	}
	return p
}

func normalizeValues(t types.RRType, records []types.ResourceRecord, errs []*Error) ([]types.ResourceRecord, []*Error) {
	if len(records) == 0 {
		return nil, errs
	}
	if areNormalized(t, records) {
		return records, errs
	}
	var room [256]byte
	var roomForSpans [4]span
	_, spans := distinctValues(room[:0], roomForSpans[:0], t, records)
	slices.SortFunc(spans, func(p, q span) int { return p.index - q.index })
	normalized := make([]types.ResourceRecord, len(spans))
	for i, s := range spans {
		normalized[i] = records[s.index]
		out, err := appendValue(room[:0], t, rrset.Get(normalized[i].Value), asWritten)
		if err != nil {
			errs = append(errs, err)
		} else if string(out) != *normalized[i].Value {
			normalized[i].Value = new(string(out))
		}
	}
	return normalized, errs
}

// areNormalized is a quick test for the usual lists: one value that can be sent as it is, or a
// few different values that are canonical.
func areNormalized(t types.RRType, records []types.ResourceRecord) bool {
	const few = 8
	if len(records) > few {
		return false
	}
	style := asWritten
	if len(records) > 1 {
		style = canonical // only that shows a repeat
	}
	for i, r := range records {
		value := rrset.Get(r.Value)
		repeated := slices.ContainsFunc(records[:i], func(earlier types.ResourceRecord) bool { return *earlier.Value == value })
		if repeated || !isInForm(t, value, style) {
			return false
		}
	}
	return true
}

func isInForm(t types.RRType, value string, style form) bool {
	if t == types.RRTypeA {
		addr, err := netip.ParseAddr(value)
		return err == nil && addr.Is4()
	}
	var room [512]byte // enough for a DKIM key of 2,048 bits
	out, err := appendValue(room[:0], t, value, style)
	return err == nil && string(out) == value
}

// Canonical returns the one form that all valid record sets [Equal] to s have, as a
// deep copy. Parts that do not parse keep their text. Do not send it in a
// DELETE, which must repeat the record set as it is listed.
func Canonical(s types.ResourceRecordSet) types.ResourceRecordSet {
	s, _ = Mend(s)
	c := rrset.Clone(&s)
	buf, spans := distinctValues(nil, nil, c.Type, c.ResourceRecords)
	c.ResourceRecords = c.ResourceRecords[:len(spans)]
	for i, at := range spans {
		c.ResourceRecords[i].Value = new(string(at.in(buf)))
	}
	if a := c.AliasTarget; a != nil && c.Type == types.RRTypeA {
		if n, err := parseName("", rrset.Get(a.DNSName)); err == nil {
			a.DNSName = new(awsalias.Balancer(n.bare) + ".")
		}
	}
	locate(c, canonical).store(c)
	return *c
}
