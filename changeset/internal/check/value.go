package check

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// newlyBadValues warns of values that Route 53 accepts and that cannot work, unless the
// record set had the same fault before.
func newlyBadValues(v *zone.View) problem.List {
	var found problem.List
	for _, c := range v.AllChanges {
		if !c.Has(zone.After) || c.Invalid {
			continue
		}
		faults := badValues(c.Key, c.Set(zone.After))
		if len(faults) > 0 && c.Has(zone.Before) {
			old := badValues(c.Key, c.Set(zone.Before))
			faults = faults.Where(func(p *problem.Problem) bool {
				return !slices.ContainsFunc(old, func(o problem.Problem) bool { return o.Cause == p.Cause })
			})
		}
		found = append(found, faults...)
	}
	return found
}

func badValues(key normalize.Key, s *zone.Set) problem.List {
	switch {
	case key.Type == types.RRTypeTxt:
		return badMailValues(key, s)
	case needsHost(key.Type):
		return badHostValues(key, s)
	}
	return nil
}

func badHostValues(key normalize.Key, s *zone.Set) problem.List {
	var found problem.List
	for _, r := range s.ResourceRecords {
		host := dnsname.Trim(dnsname.HostIn(key.Type, rrset.Get(r.Value)))
		if !mayBeNoHostName(host) {
			continue
		}
		name, _ := normalize.ParseName(host) // package policy rejects an invalid one
		host = strings.TrimSuffix(name.ASCII(), ".")
		_, notAddress := netip.ParseAddr(host)
		switch {
		case notAddress == nil:
			p := problem.Warn(rule.AnswerNotAHost, key, "it points at the IP address %s, which resolvers take for a name", text.Quote(host))
			found = append(found, p.WithFix("put the address in an A or AAAA record set, and point at the name of that"))
		case strings.ContainsAny(host, `=;,:@"$<>[]{}`) || strings.Contains(host, `\040`) || hasPath(host):
			p := problem.Warn(rule.AnswerNotAHost, key, "it points at %s, which is not a host name", text.Quote(host))
			found = append(found, p.WithFix("give a host name alone; text belongs in a TXT record set"))
		}
	}
	return found
}

// hasPath tells example.net/page from a name with a slash, such as 0/25.2.0.192.in-addr.arpa.
func hasPath(host string) bool {
	return strings.LastIndexByte(host, '/') > strings.LastIndexByte(host, '.')
}

// mayBeNoHostName is a quick test that most host names fail.
func mayBeNoHostName(host string) bool {
	return host != "" && (!dnsname.Plain(host) || host[len(host)-1] <= '9')
}
