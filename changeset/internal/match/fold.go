package match

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Fold reduces the caller's changes to one for each key, and leaves out those that are
// already applied. Anything that prevents a change is a problem.
func Fold(l *zone.Listing, given []types.Change, cfg *option.Config) Result {
	s, badScope := newScope(l.Apex, cfg)
	f := folder{Reader: NewReader(l, cfg), scope: s, claims: s.claims(l), tools: zone.NewTools(l), given: given}
	f.parsed = make([]normalize.Parsed, len(given))

	asked, unusable, found := f.readAll()
	sortChanges(asked)
	f.claim(asked)
	f.deletedAsWritten, f.deletedAsListed = deletedAliases(l, asked)
	changes := asked[:0]
	var applied, guards []request
	for len(asked) > 0 {
		var same []zone.Change
		same, asked = cutKey(asked)
		q, own := f.merge(same)
		c, ofKey := f.foldKey(q)
		own = append(own, ofKey...)
		switch {
		case !c.IsIdle() || own.Rejects() || cfg.Conditional:
		case f.wouldBeRejected(q):
			applied = append(applied, q)
		case q.remove != zone.None:
			guards = append(guards, q)
		}
		c.Invalid = own.Rejects()
		if !c.IsIdle() || c.Invalid && c.Has(zone.Before) {
			changes = append(changes, c)
		}
		found = append(found, own...)
	}
	if len(applied)+len(guards) > 0 {
		pending := findPending(changes, joinTies(cfg.Ties, l.Apex))
		found = append(found, checkAppliedTogether(applied, pending)...)
		changes = mergeSorted(changes, f.guardsToSend(guards, pending))
	}
	found = slices.Concat(checkSetup(l, cfg), badScope, found, checkTies(l, changes, unusable, cfg))
	if cfg.SkipInvalid {
		found = append(found, holdMeantRemovals(l.Apex, changes, f.unusableWrites)...)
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
	// unusableWrites has the record sets of the CREATEs and UPSERTs that have no usable name.
	unusableWrites []*zone.Set
	// These are the AAAA aliases that have a DELETE, with their targets as the DELETE writes
	// them and as the zone has them.
	deletedAsWritten, deletedAsListed map[ipv6Alias]bool
}

func (f *folder) action(index zone.InputIndex) types.ChangeAction {
	return types.ChangeAction(strings.ToUpper(strings.TrimSpace(string(f.given[index].Action))))
}

// readAll returns each change that has a usable name, with a DELETE's record set as Before
// and a write's as After. It returns the record sets of the other changes as unusable.
func (f *folder) readAll() (asked []zone.Change, unusable []*zone.Set, found problem.List) {
	asked = make([]zone.Change, 0, len(f.given))
	for i := range zone.InputIndex(len(f.given)) {
		set := f.given[i].ResourceRecordSet
		if set == nil {
			found = append(found, problem.Reject(rule.ChangeShape, normalize.Key{}, int(i), "the change has no record set"))
			continue
		}
		listed := f.listing.FindLike(set)
		p := f.Read(set, listed)
		f.parsed[i] = p
		c := zone.Change{Key: p.Key, Listed: listed, Index: i}
		switch action := f.action(i); {
		case !f.isInZone(p.Key):
			unusable = append(unusable, p.Set)
			if action != types.ChangeActionDelete {
				f.unusableWrites = append(f.unusableWrites, p.Set)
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
			found = append(found, problem.Reject(rule.ChangeShape, p.Key, int(i), "the action %s is not CREATE, DELETE or UPSERT", text.Quote(string(f.given[i].Action))))
			continue
		}
		asked = append(asked, c)
	}
	return asked, unusable, found
}

func isOfName(r rule.ID) bool {
	return r == rule.NameEmpty || r == rule.NameEmptyLabel || r == rule.NameEscape || r == rule.NameLength || r == rule.NameInZone
}

// claim records which change mentions each current record set, preferring its DELETE.
func (f *folder) claim(asked []zone.Change) {
	for _, c := range asked {
		if c.Listed != zone.None && (!f.claims[c.Listed].Mentioned() || c.Has(zone.Before)) {
			f.claims[c.Listed].Index = c.Index
		}
	}
}

// A request is all that the caller asks of one key. Each part is an index in the
// caller's list, or None.
type request struct {
	key           normalize.Key
	listed        zone.SetIndex
	remove, write zone.InputIndex
	create        bool // a CREATE, so no different record set may be there
}

// merge makes one request of the changes of a key, which must not disagree.
func (f *folder) merge(same []zone.Change) (request, problem.List) {
	q := request{key: same[0].Key, listed: same[0].Listed}
	var found problem.List
	var chosen [2]zone.InputIndex
	for _, side := range zone.Sides {
		var room [2]zone.Change
		duplicates := slices.DeleteFunc(append(room[:0], same...), func(c zone.Change) bool { return !c.Has(side) })
		if len(duplicates) == 0 {
			chosen[side] = zone.None
			continue
		}
		c, agree := choose(duplicates, side)
		chosen[side] = c.Index
		for _, other := range duplicates {
			q.create = q.create || f.action(other.Index) == types.ChangeActionCreate
			if !agree {
				found = append(found, givenTwice(q.key, other.Index))
			}
		}
	}
	q.remove, q.write = chosen[zone.Before], chosen[zone.After]
	return q, found
}

// foldKey returns the change of one key. It has one record set on both sides if nothing is
// to change.
func (f *folder) foldKey(q request) (zone.Change, problem.List) {
	old := f.recorder.Listed(q.listed)
	c := zone.Change{Key: q.key, Records: [2]zone.Record{zone.Before: old}, Listed: q.listed, Index: q.remove}
	if q.write == zone.None {
		return c, f.checkRemoval(q, &c)
	}

	c.Index, c.Asked = q.write, f.method(q)
	write, found := f.protectDualstack(q)
	if q.listed != zone.None && f.isApplied(q, write.Set) {
		c.Records[zone.After] = old
		// A filter has nothing to prevent here, but under Own the record set is still someone else's.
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
	found = slices.Concat(found, f.checkCondition(q), f.checkKeepsText(&c))
	if why := f.whyNotApex(&c); why != "" {
		found = append(found, problem.Reject(rule.ApexValues, q.key, int(q.write), "%s, and a wrong value stops the whole zone from resolving", why).LiftedBy(problem.ApexChange))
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
		return problem.List{problem.Reject(rule.ApexStays, q.key, index, "the apex NS and SOA can be edited, but not removed")}
	case q.listed == zone.None:
		return nil
	case f.listing.OfTrafficPolicy(q.listed):
		return problem.List{heldByTrafficPolicy(q.key, index)}
	case f.cfg.NoRemovals:
		return problem.List{problem.Reject(rule.NoRemovals, q.key, index, "the record set is to be deleted, but removals are turned off")}
	case f.cfg.KeepOtherTools && !f.cfg.Conditional && f.tools.Of(q.listed) != zone.NoTool:
		return problem.List{problem.Reject(rule.NotOwned, q.key, index, "the record set is to be deleted, but it is another tool's, and those are to be kept")}
	}
	return append(f.scope.checkOwner(c, f.claims), f.checkCondition(q)...)
}

// checkCondition rejects a DELETE or a CREATE whose condition does not hold.
func (f *folder) checkCondition(q request) problem.List {
	const fix = "read the record set again"
	old := f.listing.Set(q.listed)
	switch {
	case q.remove != zone.None && !f.Describes(f.parsed[q.remove], q.listed):
		p := problem.Reject(rule.DeleteExact, q.key, int(q.remove), "the record set is expected to be %s, but the zone has %s", problem.Set(f.parsed[q.remove].Set), problem.Set(old))
		return problem.List{p.WithFix(fix)}
	case q.remove == zone.None && q.create && old != nil:
		p := problem.Reject(rule.CreateExists, q.key, int(q.write), "the record set is to be created as %s, but the zone already has %s", problem.Set(f.parsed[q.write].Set), problem.Set(old))
		return problem.List{p.WithFix("delete that in the same call, or use UPSERT").BlockedIf(true)}
	}
	return nil
}

// isApplied reports whether the current record set is as a write would leave it. On an A
// alias, "dualstack." counts only for an UPSERT, or if it is all that a replacement changes.
func (f *folder) isApplied(q request, write *zone.Set) bool {
	old := f.listing.Set(q.listed)
	if !normalize.EqualData(old, write) {
		return false
	}
	dualstackCounts := f.method(q) == zone.Upsert || f.changesDualstack(q) && normalize.EqualData(f.parsed[q.remove].Set, write)
	return !dualstackCounts || zone.AliasName(old) == zone.AliasName(write)
}
