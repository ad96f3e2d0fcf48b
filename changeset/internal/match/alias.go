package match

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// An alias is one that is to be written, and has a valid target.
type alias struct {
	key    normalize.Key
	index  int
	target normalize.Name
	zoneID string
}

// checkAliasZone checks that an alias's target lies in the hosted zone that it names.
func checkAliasZone(d *zone.Details, p normalize.Parsed, index int) problem.List {
	a := alias{p.Key, index, p.Target, zone.AliasZone(p.Set)}
	if d.HoldsTarget(p.Target, p.Set) {
		return a.checkOwnZone(d.ID)
	}
	return append(a.checkServiceZone(d.ID), a.checkServiceType()...)
}

func (a alias) reject(r rule.ID, format string, args ...any) problem.Problem {
	return problem.Reject(r, a.key, a.index, format, args...)
}

func (a alias) noZoneID() problem.Problem {
	return a.reject(rule.AliasZoneID, "the alias has no hosted zone ID, and none is known for %s", problem.Name(a.target))
}

func (a alias) notInZone(id, want string) problem.Problem {
	p := a.reject(rule.AliasZoneMatch, "the alias target %s does not lie in the hosted zone %s", problem.Name(a.target), text.Short(id))
	if want == "" {
		return p.WithFix("give the ID of the zone that holds the target")
	}
	return p.WithFix("use " + want + ", or leave the ID out")
}

// checkOwnZone checks the zone ID of an alias whose target is in this zone.
func (a alias) checkOwnZone(ownID string) problem.List {
	switch id := a.zoneID; {
	case id == "":
		return problem.List{a.noZoneID().WithFix("give this zone's ID")}
	case id != ownID && (ownID != "" || awsalias.Known(id)):
		return problem.List{a.notInZone(id, ownID)}
	}
	return nil
}

// checkServiceZone checks the zone ID of an alias that leaves this zone. Only what is
// certain rejects it.
func (a alias) checkServiceZone(ownID string) problem.List {
	id, name := a.zoneID, a.target.Bare()
	domain, domainIsCertain := awsalias.Domain(id)
	if rest, ok := strings.CutSuffix(name, domain); ok && domain != "" && (rest == "" || strings.HasSuffix(rest, ".")) {
		return nil
	}
	likely, _ := awsalias.ZoneID(name)
	_, nameIsCertain := awsalias.CertainZoneID(name)
	var p problem.Problem
	switch {
	case id == "":
		p = a.noZoneID().WithFix("give the ID that the target's service reports")
	case id == ownID, nameIsCertain, domainIsCertain && likely != "":
		p = a.notInZone(id, likely)
	case domainIsCertain:
		p = a.reject(rule.AliasServiceDomain, "the hosted zone %s holds only %s and the names under it, and the alias target is %s", id, domain, problem.Name(a.target)).
			WithFix("use the target's name under that domain, or the ID that its service reports")
	case likely != "":
		p = problem.Warn(rule.AliasZoneMatch, a.key, "the hosted zone of %s is %s, not %s, as far as this library knows", problem.Name(a.target), likely, text.Short(id))
	case !awsalias.Amazon(name):
		p = problem.Warn(rule.AliasZoneMatch, a.key, "the alias target %s is neither in this zone nor an AWS name that this library knows", problem.Name(a.target)).
			WithFix("an alias cannot point into another of your zones")
	default:
		return nil
	}
	return problem.List{p}
}

func (a alias) checkServiceType() problem.List {
	if a.key.Type != types.RRTypeCname || !awsalias.Amazon(a.target.Bare()) {
		return nil
	}
	p := problem.Warn(rule.OpenSoftRules, a.key, "an alias of type CNAME answers with its target's CNAME, and an AWS service's name has addresses instead")
	return problem.List{p.WithFix("use an alias of type A or AAAA, or a plain CNAME")}
}
