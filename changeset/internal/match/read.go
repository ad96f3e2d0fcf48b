package match

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
	"github.com/r53plan/r53plan/policy"
)

// A Reader works out what a caller's record set means in one zone. It is not safe for
// concurrent use.
type Reader struct {
	listing  *zone.Listing
	cfg      *option.Config
	recorder zone.Recorder

	// These are built on first use.
	aliasZones map[string]string  // the listed zone ID, by target without "dualstack."
	ipv6       map[ipv6Alias]bool // those that are listed with "dualstack."
	types      map[types.RRType]bool
}

// NewReader returns a Reader for a listing.
func NewReader(listing *zone.Listing, cfg *option.Config) *Reader {
	return &Reader{listing: listing, cfg: cfg, recorder: zone.NewRecorder(listing)}
}

// Read normalizes a record set, and fills in a default TTL and an alias's zone ID. Listed is
// the index of its key in the listing, or None.
func (r *Reader) Read(given *zone.Set, listed zone.SetIndex) normalize.Parsed {
	if given.TTL == nil && r.cfg.DefaultTTL != nil {
		given = new(*given)
		given.TTL = r.cfg.DefaultTTL
	}
	p := normalize.Parse(given)
	if p.Set.AliasTarget == nil || p.Set.AliasTarget.HostedZoneId != nil {
		return p
	}
	id := r.inferAliasZone(p.Target, listed)
	if id != "" {
		p.Set = withAlias(p.Set, func(a *types.AliasTarget) { a.HostedZoneId = new(id) })
	}
	return p
}

func withAlias(s *zone.Set, edit func(*types.AliasTarget)) *zone.Set {
	s = new(*s)
	s.AliasTarget = new(*s.AliasTarget)
	edit(s.AliasTarget)
	return s
}

func (r *Reader) inferAliasZone(target normalize.Name, listed zone.SetIndex) string {
	bare := awsalias.Balancer(target.Bare())
	if bare == "" {
		return ""
	}
	if old := r.listing.Set(listed); awsalias.Balancer(zone.AliasName(old).Bare()) == bare && zone.AliasZone(old) != "" {
		return zone.AliasZone(old)
	}
	if id, ok := awsalias.CertainZoneID(bare); ok {
		return id
	}
	if target.In(r.listing.Apex) && r.listing.ID != "" && !awsalias.Amazon(bare) {
		return r.listing.ID
	}
	r.listing.NeedWhole() // Any other alias to this target would show its zone ID.
	r.indexAliases()
	if id := r.aliasZones[bare]; id != "" {
		return id
	}
	if id, ok := awsalias.ZoneID(bare); ok || !target.In(r.listing.Apex) {
		return id
	}
	return r.listing.ID
}

func (r *Reader) indexAliases() {
	if r.aliasZones != nil {
		return
	}
	r.aliasZones, r.ipv6 = map[string]string{}, map[ipv6Alias]bool{}
	for i := range r.listing.Known {
		s := r.listing.Set(i)
		if s.AliasTarget == nil {
			continue
		}
		target, key := zone.AliasName(s).Bare(), r.listing.Key(i)
		bare := awsalias.Balancer(target)
		r.aliasZones[bare] = max(r.aliasZones[bare], zone.AliasZone(s))
		if bare != target && key.Type == types.RRTypeAaaa {
			r.ipv6[ipv6Alias{key.Name, target}] = true
		}
	}
}

// Describes reports whether a current record set is what a plan for p would leave: the same in
// meaning, or so but for a "dualstack." that is kept.
func (r *Reader) Describes(p normalize.Parsed, listed zone.SetIndex) bool {
	if listed == zone.None {
		return false
	}
	old := r.listing.Set(listed)
	if normalize.EqualData(old, p.Set) {
		return true
	}
	return r.lacksDualstack(p) && normalize.EqualData(old, withDualstack(p))
}

// Check finds what is wrong with writing a record set, by itself.
func (r *Reader) Check(p normalize.Parsed, listed zone.SetIndex, index int) problem.List {
	var found problem.List
	if listed != zone.None && p.Set.TrafficPolicyInstanceId == nil && r.listing.OfTrafficPolicy(listed) {
		found = append(found, heldByTrafficPolicy(p.Key, index))
	}
	for _, v := range policy.CheckParsed(r.listing.Apex, p) {
		violation := problem.Reject(v.Rule, p.Key, index, "%s", v.Cause).WithFix(v.Fix)
		if v.Doubtful || r.isShownPossible(v.Rule, p.Key, listed) {
			violation = violation.AsWarning()
		}
		found = append(found, violation)
	}
	if p.Target != (normalize.Name{}) {
		found = append(found, checkAliasZone(&r.listing.Details, p, index)...)
	}
	if r.listing.Private && p.Set.CidrRoutingConfig != nil {
		found = append(found, problem.Reject(rule.PolicyPrivate, p.Key, index, "a private zone cannot have CIDR routing").WithFix("use another routing policy"))
	}
	if r.listing.Private && awsalias.CloudFront(p.Target.Bare()) {
		found = append(found, problem.Warn(rule.OpenSoftRules, p.Key, "AWS says that a private zone cannot have an alias to CloudFront"))
	}
	return found
}

// checkKeepsText rejects, under NoRemovals, an update that drops a TXT value. Unrelated
// records share a TXT record set, so that is a removal: an SPF policy can be lost to a token.
func (r *Reader) checkKeepsText(c *zone.Change) problem.List {
	if !r.cfg.NoRemovals || c.Key.Type != types.RRTypeTxt || !c.Has(zone.Before) {
		return nil
	}
	served := map[string]bool{}
	for _, r := range c.Set(zone.After).ResourceRecords {
		served[joinedText(rrset.Get(r.Value))] = true
	}
	var lost []string
	for _, r := range c.Set(zone.Before).ResourceRecords {
		if value := rrset.Get(r.Value); !served[joinedText(value)] {
			lost = append(lost, value)
		}
	}
	if len(lost) == 0 {
		return nil
	}
	p := problem.Reject(rule.NoRemovals, c.Key, int(c.Index), "the record set would lose %s, such as %s, but removals are turned off",
		text.Count(len(lost), "value", "values"), text.Short(slices.Min(lost)))
	return problem.List{p.WithFix("list the current values as well as the new ones")}
}

// joinedText returns the text of a TXT value however it is split into strings, or an invalid
// value as it is.
func joinedText(value string) string {
	joined, err := normalize.UnquoteTXT(value)
	if err != nil {
		return value
	}
	return joined
}

func heldByTrafficPolicy(key normalize.Key, index int) problem.Problem {
	return problem.Reject(rule.TrafficPolicy, key, index, "a traffic policy instance holds this record set").WithFix("delete the instance first")
}

// isShownPossible reports whether the current record sets prove that Route 53 accepts what
// a rule forbids.
func (r *Reader) isShownPossible(broken rule.ID, key normalize.Key, listed zone.SetIndex) bool {
	switch broken {
	case rule.HealthCheckSimple:
		return listed != zone.None && rrset.Get(r.listing.Set(listed).HealthCheckId) != ""
	case rule.SetType:
		return key.Type != "" && r.listedTypes()[key.Type]
	}
	return false
}

func (r *Reader) listedTypes() map[types.RRType]bool {
	if r.types == nil {
		r.types = map[types.RRType]bool{}
		for i := range r.listing.All {
			r.types[r.listing.Key(i).Type] = true
		}
	}
	return r.types
}

// isInZone reports whether a key has a valid name, at or under the apex.
func (r *Reader) isInZone(k normalize.Key) bool {
	return k.Name != normalize.Name{} && k.Name.In(r.listing.Apex)
}

// whyNotApex says why a write of the apex NS or SOA needs ApexChange, or returns "":
// other name servers there stop the zone from resolving. A change of TTL alone is safe.
func (r *Reader) whyNotApex(c *zone.Change) string {
	if !r.listing.IsApexSet(c.Key) || r.cfg.Allows(problem.ApexChange) {
		return ""
	}
	old := c.Set(zone.Before)
	if old == nil {
		return "the zone's current record sets lack this one"
	}
	sameTTL := *c.Set(zone.After)
	sameTTL.TTL = old.TTL
	if normalize.EqualData(old, &sameTTL) {
		return ""
	}
	return "the values differ from the zone's own"
}

// choose returns the one of several changes of a key that stands for all, and whether
// their record sets on a side agree. It chooses by the text, so that their order does not matter.
func choose(same []zone.Change, side zone.Side) (chosen zone.Change, agree bool) {
	if len(same) == 1 {
		return same[0], true
	}
	chosen = slices.MinFunc(same, func(a, b zone.Change) int { return rrset.CompareText(a.Set(side), b.Set(side)) })
	agree = true
	for _, c := range same {
		agree = agree && normalize.EqualData(c.Set(side), chosen.Set(side))
		chosen.Invalid = chosen.Invalid || c.Invalid
	}
	return chosen, agree
}

func givenTwice(key normalize.Key, index zone.InputIndex) problem.Problem {
	return problem.Reject(rule.KeyTwice, key, int(index), "this name, type and identifier are given more than once, and the duplicates differ").
		WithFix("keep one, or put all the values in one record set")
}
