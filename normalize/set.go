package normalize

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/rule"
	"github.com/r53plan/r53plan/internal/text"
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
	var errs []*Error
	mendName := func(what string, p *string) *string {
		n, err := parseName(what, rrset.Get(p))
		if err != nil {
			errs = append(errs, err)
			return p
		}
		if was := *p; len(was) == len(n.bare)+1 && was[:len(n.bare)] == n.bare && was[len(n.bare)] == '.' {
			return p
		}
		return new(n.String())
	}
	s.Name = mendName("name", s.Name)
	switch s.Type = Type(s.Type); {
	case s.Type == "":
		errs = append(errs, errorf(rule.SetType, "the type is empty"))
	case grammarOf(s.Type) == nil:
		errs = append(errs, errorf(rule.SetType, "Route 53 has no type %s", text.Quote(string(s.Type))))
	}
	if s.AliasTarget = aliasOf(&s); s.AliasTarget != nil {
		a := *s.AliasTarget
		before := len(errs)
		if a.DNSName = mendName("alias target", a.DNSName); len(errs) > before {
			errs[before].Rule = rule.AliasShape
		}
		a.HostedZoneId = present(ZoneID(rrset.Get(a.HostedZoneId)))
		s.AliasTarget, s.TTL = &a, nil
	}
	s.SetIdentifier, s.HealthCheckId = orNil(s.SetIdentifier), orNil(s.HealthCheckId)
	s.TrafficPolicyInstanceId, s.MultiValueAnswer = orNil(s.TrafficPolicyInstanceId), orNil(s.MultiValueAnswer)
	if isLocated(&s) {
		locate(&s, asWritten).store(&s)
	}
	s.ResourceRecords, errs = mendValues(s.Type, s.ResourceRecords, errs)
	return s, errs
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
	var room [256]byte
	var roomForSpans [4]span
	buf, spans := distinctValues(room[:0], roomForSpans[:0], t, records)
	// Canonical text needs no mending, and most text is canonical.
	respelled := func(s span) bool { return !s.valid || string(s.in(buf)) != *records[s.index].Value }
	if len(spans) == len(records) && !slices.ContainsFunc(spans, respelled) {
		return records, errs
	}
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
