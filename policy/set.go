package policy

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

const (
	maxValues      = 400
	maxValueLength = 4000
)

// CheckSet checks one record set by itself. It returns the record set as [normalize.Mend]
// would send it, and every rule that it breaks in that form. With the zero Name for zone, the
// rules about the zone and its apex are not checked.
//
// Whether an alias's target and zone ID fit depends on the rest of the zone, and is left to
// package changeset.
func CheckSet(zone normalize.Name, s types.ResourceRecordSet) (types.ResourceRecordSet, []Violation) {
	parsed := normalize.Parse(&s)
	return parsed.Mended(), CheckParsed(zone, parsed)
}

// CheckParsed is [CheckSet] for a record set that [normalize.Parse] has read. Use this when
// you need the parsed form too.
func CheckParsed(zone normalize.Name, p normalize.Parsed) []Violation {
	var vs violations
	for _, e := range p.Errors {
		vs.add(e.Rule, "%s", e.Cause).Fix = e.Fix
	}
	s := p.Set
	if p.Key.Name != (normalize.Name{}) {
		vs.checkOwner(zone, p.Key.Name, s)
	}
	if s.TrafficPolicyInstanceId != nil {
		vs.add(rule.TrafficPolicy, "a record set of a traffic policy instance cannot be written").Fix = "change the instance instead"
		return vs
	}
	if s.AliasTarget != nil {
		vs.checkAlias(s, p.Target)
	} else {
		vs.checkPlain(s)
		vs.checkValues(s)
	}
	vs.checkText(rule.HealthCheck, "the health check ID", s.HealthCheckId, 64)
	vs.checkRouting(s)
	return vs
}

func (vs *violations) checkOwner(zone, name normalize.Name, s *types.ResourceRecordSet) {
	t := s.Type
	switch {
	case !name.In(zone):
		vs.addOutside(zone, name, rrset.Get(s.Name))
	case t == types.RRTypeCname && name == zone:
		vs.add(rule.CNAMEApex, "a CNAME cannot be at the zone's apex").Fix = "use an alias of type A or AAAA"
	case t == types.RRTypeDs && name == zone:
		vs.add(rule.DSApex, "a DS record set cannot be at the zone's apex").Fix = "put it in the parent zone, or give it to the registrar"
	case t == types.RRTypeSoa && name != zone && zone != normalize.Name{}:
		vs.add(rule.SOABelowApex, "an SOA record set belongs at the zone's apex").Fix = "leave it out; an NS record set alone delegates a name"
	}
	if !strings.Contains(name.Bare(), `\`) {
		return
	}
	if name.IsWildcard() && t == types.RRTypeNs {
		vs.add(rule.NSWildcard, "an NS record set cannot have a wildcard name")
	}
	if strings.Contains(strings.TrimPrefix(name.Bare(), dnsname.Star+"."), dnsname.Star) {
		vs.doubt("'*' is a wildcard only as the whole first label; here it is an ordinary character")
	}
}

func (vs *violations) addOutside(zone, name normalize.Name, written string) {
	if name.Bare() == `\100` {
		vs.add(rule.NameInZone, "'@' is an ordinary character to Route 53, not the apex").Fix = "write " + zone.String()
		return
	}
	v := vs.add(rule.NameInZone, "the name is outside the zone %s", zone)
	// A name with a trailing dot is left as it is, and then there is nothing to suggest.
	if full, err := normalize.Qualify(written, zone); err == nil && full != name && !dnsname.LooksFull(name.Bare(), zone.Bare()) {
		v.Fix = "names are absolute: did you mean " + text.Escape(full.Unicode()) + "?"
	}
}

func (vs *violations) checkPlain(s *types.ResourceRecordSet) {
	switch ttl := rrset.Get(s.TTL); {
	case s.TTL == nil:
		vs.add(rule.SetNoTTL, "the record set has no TTL").Fix = "give it one, or set a default TTL"
	case ttl < 0 || ttl > math.MaxInt32:
		vs.add(rule.SetTTL, "TTL %d is not from 0 to %d", ttl, math.MaxInt32)
	}
	switch n := len(s.ResourceRecords); {
	case n == 0:
		vs.add(rule.SetShape, "the record set is empty: it has neither values nor an alias target")
	case n > 1 && (s.Type == types.RRTypeCname || s.Type == types.RRTypeSoa):
		vs.add(rule.ValueSize, "a record set of type %s holds one value, not %d", s.Type, n)
	case n > maxValues:
		vs.add(rule.ValueSize, "the record set has %d values; the limit is %d", n, maxValues)
	}
	for _, r := range s.ResourceRecords {
		vs.checkBareHost(s.Type, rrset.Get(r.Value))
		if v := rrset.Get(r.Value); len(v) > maxValueLength {
			vs.add(rule.ValueSize, "value %s has %d characters; the limit is %d", text.Quote(v), len(v), maxValueLength)
		}
	}
}

// checkBareHost warns of a host with no dot, which was probably meant as a relative name.
func (vs *violations) checkBareHost(t types.RRType, value string) {
	if t != types.RRTypeCname && t != types.RRTypeMx && t != types.RRTypeNs && t != types.RRTypeSrv {
		return
	}
	host := dnsname.HostIn(t, value)
	if host == "" || strings.ContainsAny(host, ".:") {
		return
	}
	if _, err := normalize.Value(t, value); err == nil { // otherwise the last field may be no host
		vs.doubt("the target %s is absolute: Route 53 does not append the zone's name", text.Quote(host))
	}
}

func (vs *violations) checkAlias(s *types.ResourceRecordSet, target normalize.Name) {
	if len(s.ResourceRecords) > 0 {
		vs.add(rule.SetShape, "the record set has both values and an alias target")
	}
	if s.Type == types.RRTypeNs || s.Type == types.RRTypeSoa {
		vs.add(rule.AliasTypes, "a record set of type %s cannot be an alias", s.Type)
	}
	vs.checkText(rule.AliasZoneID, "the alias's hosted zone ID", s.AliasTarget.HostedZoneId, 32)
	if isURL(target) {
		vs.add(rule.AliasShape, "the alias target %s is a URL, which would be stored as a name and never resolve", text.Quote(target.ASCII())).
			Fix = "give the host name alone, with no scheme, port or path"
	}
}

// isURL tells a URL from a name with a slash, such as 0/25.2.0.192.in-addr.arpa, by
// a scheme or by a port or path after the top-level domain.
func isURL(target normalize.Name) bool {
	if !strings.Contains(target.Bare(), `\`) {
		return false
	}
	plain := strings.TrimSuffix(target.ASCII(), ".")
	lastLabel := plain[strings.LastIndexByte(plain, '.')+1:]
	return strings.Contains(plain, "//") || strings.ContainsAny(lastLabel, "/:")
}

func toCloudFront(s *types.ResourceRecordSet) bool {
	target, _ := normalize.ParseName(rrset.Get(rrset.Get(s.AliasTarget).DNSName)) // no name is not CloudFront's
	return awsalias.CloudFront(target.Bare())
}

// checkText checks an optional field whose text Route 53 does not interpret.
func (vs *violations) checkText(r normalize.Rule, what string, p *string, limit int) {
	switch {
	case p == nil:
	case !text.XML(*p):
		vs.add(rule.SetText, "%s, %s, is not valid UTF-8 or holds a control character", what, text.Quote(*p))
	case utf8.RuneCountInString(*p) > limit:
		vs.add(r, "%s, %s, has over %d characters", what, text.Quote(*p), limit)
	}
}
