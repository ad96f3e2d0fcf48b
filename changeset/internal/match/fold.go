package match

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Fold reduces the caller's changes to one for each key, and leaves out those that the
// zone already shows. Whatever stands in the way of one is a problem.
func Fold(l *zone.Listing, given []types.Change, cfg *option.Config) Result {
	s, badScope := newScope(l.Apex, cfg)
	f := folder{Reader: NewReader(l, cfg), scope: s, claims: s.claims(l), tools: zone.NewTools(l), given: given}
	f.parsed = make([]normalize.Parsed, len(given))

	asked, strays, found := f.readAll()
	sortChanges(asked)
	f.claim(asked)
	f.deletedAsSpelt, f.deletedAsListed = deletedAliases(l, asked)
	changes := asked[:0]
	var applied []request
	for len(asked) > 0 {
		var same []zone.Change
		same, asked = cutKey(asked)
		q, own := f.merge(same)
		c, ofKey := f.foldKey(q)
		own = append(own, ofKey...)
		if c.IsIdle() && !own.Refuses() && f.wouldBeRejected(q) {
			applied = append(applied, q)
		}
		c.Invalid = own.Refuses()
		if !c.IsIdle() || c.Invalid && c.Has(zone.Before) {
			changes = append(changes, c)
		}
		found = append(found, own...)
	}
	found = slices.Concat(checkSetup(l, cfg), badScope, found, f.checkAppliedTogether(applied, changes), checkTies(l, changes, strays, cfg))
	if cfg.SkipInvalid {
		found = append(found, holdMeantRemovals(l.Apex, changes, f.strayWrites)...)
	}
	return Result{Changes: changes, Claims: f.claims, Found: found, ByName: true, OfChanges: true}
}

// A folder holds what the keys of one Fold share.
type folder struct {
	*Reader
	scope  scope
	claims []zone.Claim
	tools  *zone.Tools
	given  []types.Change
	parsed []normalize.Parsed // by index in given
	// strayWrites has the record sets of the CREATEs and UPSERTs that have no usable name.
	strayWrites []*zone.Set
	// The AAAA aliases that have a DELETE, with their targets as it spells them and as
	// they are listed.
	deletedAsSpelt, deletedAsListed map[ipv6Alias]bool
}

func (f *folder) action(index int32) types.ChangeAction {
	return types.ChangeAction(strings.ToUpper(strings.TrimSpace(string(f.given[index].Action))))
}

// readAll returns each change that has a usable name, with a DELETE's set on the side
// before and a write's on the side after.
func (f *folder) readAll() (asked []zone.Change, strays []*zone.Set, found problem.List) {
	asked = make([]zone.Change, 0, len(f.given))
	for i := range int32(len(f.given)) {
		set := f.given[i].ResourceRecordSet
		if set == nil {
			found = append(found, problem.Refuse(rule.ChangeShape, normalize.Key{}, int(i), "the change has no record set"))
			continue
		}
		listed := f.listing.FindLike(set)
		p := f.Read(set, listed)
		f.parsed[i] = p
		c := zone.Change{Key: p.Key, Listed: listed, Index: i}
		switch action := f.action(i); {
		case !f.isInZone(p.Key):
			strays = append(strays, p.Set)
			if action != types.ChangeActionDelete {
				f.strayWrites = append(f.strayWrites, p.Set)
			}
			found = append(found, f.Check(p, zone.None, int(i)).Where(func(p *problem.Problem) bool {
				return action != types.ChangeActionDelete || isOfName(p.Rule)
			})...)
			continue
		case action == types.ChangeActionDelete:
			c.Records[zone.Before].Set = p.Set
		case action == types.ChangeActionCreate, action == types.ChangeActionUpsert:
			c.Records[zone.After].Set = p.Set
		default:
			found = append(found, problem.Refuse(rule.ChangeShape, p.Key, int(i), "the action %s is not CREATE, DELETE or UPSERT", text.Quote(string(f.given[i].Action))))
			continue
		}
		asked = append(asked, c)
	}
	return asked, strays, found
}

func isOfName(r rule.ID) bool {
	return r == rule.NameEmpty || r == rule.NameEmptyLabel || r == rule.NameEscape || r == rule.NameLength || r == rule.NameInZone
}

// claim notes where each listed set is mentioned: in its DELETE, if it has one.
func (f *folder) claim(asked []zone.Change) {
	for _, c := range asked {
		if c.Listed != zone.None && (!f.claims[c.Listed].Mentioned() || c.Has(zone.Before)) {
			f.claims[c.Listed].Index = c.Index
		}
	}
}

func deletedAliases(l *zone.Listing, asked []zone.Change) (asSpelt, asListed map[ipv6Alias]bool) {
	asSpelt, asListed = map[ipv6Alias]bool{}, map[ipv6Alias]bool{}
	for _, c := range asked {
		if c.Has(zone.Before) && c.Key.Type == types.RRTypeAaaa {
			asSpelt[ipv6Alias{c.Key.Name, zone.AliasName(c.Set(zone.Before)).Bare()}] = true
			asListed[ipv6Alias{c.Key.Name, zone.AliasName(l.Set(c.Listed)).Bare()}] = true
		}
	}
	return asSpelt, asListed
}

// A request is all that the caller asks of one key. Each part is an index in the
// caller's list, or None.
type request struct {
	key           normalize.Key
	listed        int32
	remove, write int32
	create        bool // a CREATE, so no different set may be there
}

// merge makes one request of the changes of a key, which must not disagree.
func (f *folder) merge(same []zone.Change) (request, problem.List) {
	q := request{key: same[0].Key, listed: same[0].Listed}
	var found problem.List
	var chosen [2]int32
	for _, side := range zone.Sides {
		var room [2]zone.Change
		twins := slices.DeleteFunc(append(room[:0], same...), func(c zone.Change) bool { return !c.Has(side) })
		if len(twins) == 0 {
			chosen[side] = zone.None
			continue
		}
		c, agree := choose(twins, side)
		chosen[side] = c.Index
		for _, twin := range twins {
			q.create = q.create || f.action(twin.Index) == types.ChangeActionCreate
			if !agree {
				found = append(found, givenTwice(q.key, twin.Index))
			}
		}
	}
	q.remove, q.write = chosen[zone.Before], chosen[zone.After]
	return q, found
}

// foldKey returns the change of one key. It has one set on both sides if nothing is
// to change.
func (f *folder) foldKey(q request) (zone.Change, problem.List) {
	old := f.recorder.Listed(q.listed)
	c := zone.Change{Key: q.key, Records: [2]zone.Record{zone.Before: old}, Listed: q.listed, Index: q.remove}
	if q.write == zone.None {
		return c, f.checkRemoval(q, &c)
	}

	c.Index, c.Asked = q.write, f.method(q)
	write, found := f.spellDualstack(q)
	if q.listed != zone.None && f.isInPlace(q, write.Set) {
		c.Records[zone.After] = old
		// An option that only filters is in the way of nothing, but the set is still not the caller's.
		if f.scope.covers(q.key) {
			found = append(found, f.scope.checkOwner(&c, f.claims)...)
		}
		return c, found
	}

	c.Records[zone.After] = f.recorder.Written(q.key, write.Set)
	found = append(found, f.Check(write, q.listed, int(q.write))...)
	notOwned := f.scope.checkOwner(&c, f.claims)
	if len(notOwned) > 0 {
		return c, append(found, notOwned...)
	}
	found = slices.Concat(found, f.checkProviso(q), f.checkKeepsText(&c))
	if why := f.whyNotApex(&c); why != "" {
		found = append(found, problem.Refuse(rule.ApexValues, q.key, int(q.write), "%s, and a wrong one takes the zone off the air", why).LiftedBy(problem.ApexChange))
	}
	return c, found
}

// method returns the actions that the caller was going to write a key with.
func (f *folder) method(q request) zone.Method {
	switch {
	case q.create || f.cfg.Conditional:
		return zone.DeleteAndCreate
	case q.remove != zone.None:
		return zone.DeleteAndUpsert
	}
	return zone.Upsert
}

func (f *folder) checkRemoval(q request, c *zone.Change) problem.List {
	switch index := int(q.remove); {
	case f.listing.IsApexSet(q.key):
		return problem.List{problem.Refuse(rule.ApexStays, q.key, index, "the apex NS and SOA can be edited, but not removed")}
	case q.listed == zone.None:
		return nil
	case f.listing.OfTrafficPolicy(q.listed):
		return problem.List{heldByTrafficPolicy(q.key, index)}
	case f.cfg.NoRemovals:
		return problem.List{problem.Refuse(rule.NoRemovals, q.key, index, "the set is to be deleted, but removals are turned off")}
	case f.cfg.KeepOthers && !f.cfg.Conditional && f.tools.Of(q.listed) != zone.NoTool:
		return problem.List{problem.Refuse(rule.NotOwned, q.key, index, "the record set is to be deleted, but it is another tool's, and those are to be kept")}
	}
	return append(f.scope.checkOwner(c, f.claims), f.checkProviso(q)...)
}

// checkProviso refuses a request that takes the zone to be other than it is.
func (f *folder) checkProviso(q request) problem.List {
	const fix = "read the set again"
	old := f.listing.Set(q.listed)
	switch {
	case q.remove != zone.None && !f.Describes(f.parsed[q.remove], q.listed):
		p := problem.Refuse(rule.DeleteExact, q.key, int(q.remove), "the set is expected to be %s, but the zone has %s", problem.Set(f.parsed[q.remove].Set), problem.Set(old))
		return problem.List{p.WithFix(fix)}
	case q.remove == zone.None && q.create && old != nil:
		p := problem.Refuse(rule.CreateExists, q.key, int(q.write), "the set is to be created as %s, but the zone already has %s", problem.Set(f.parsed[q.write].Set), problem.Set(old))
		return problem.List{p.WithFix("delete that in the same call, or use UPSERT").BlockedIf(true)}
	}
	return nil
}

// respellsDualstack reports whether a DELETE and its write differ in "dualstack.".
func (f *folder) respellsDualstack(q request) bool {
	if q.remove == zone.None {
		return false
	}
	was, is := f.parsed[q.remove].Target.Bare(), f.parsed[q.write].Target.Bare()
	return was != is && awsalias.Balancer(was) == awsalias.Balancer(is)
}

// isInPlace reports whether the listed set is as a write would leave it. The spelling
// counts if a change of "dualstack." is all that is asked for.
func (f *folder) isInPlace(q request, write *zone.Set) bool {
	old := f.listing.Set(q.listed)
	if !normalize.EqualData(old, write) {
		return false
	}
	onlyRespells := f.method(q) == zone.Upsert || f.respellsDualstack(q) && normalize.EqualData(f.parsed[q.remove].Set, write)
	return !onlyRespells || zone.AliasName(old) == zone.AliasName(write)
}

// spellDualstack decides about an AAAA alias that lacks "dualstack." and takes the
// place of one that has it. A caller who deletes such an alias without the label has
// never seen it, so it is kept.
func (f *folder) spellDualstack(q request) (normalize.Parsed, problem.List) {
	write := f.parsed[q.write]
	if !f.lacksDualstack(write) || f.respellsDualstack(q) {
		return write, nil
	}
	twin := dualstackTwin(write)
	replaces := f.deletedAsListed[twin] || zone.AliasName(f.listing.Set(q.listed)).Bare() == twin.target
	switch {
	case !replaces:
		return write, nil
	case f.deletedAsSpelt[ipv6Alias{q.key.Name, write.Target.Bare()}]:
		write.Set = withDualstack(write)
		return write, problem.List{keepsDualstack(q.key)}
	}
	p := problem.Refuse(rule.Dualstack, q.key, int(q.write), "the alias would lose its listed 'dualstack.', which can end IPv6 answers")
	return write, problem.List{p.WithFix("write its target as " + awsalias.Dualstack + write.Target.String()).LiftedBy(problem.DualstackRemoval)}
}
