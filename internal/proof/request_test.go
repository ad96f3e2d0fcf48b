package proof

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/strictzone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// A way is how a caller asks for a zone.
type way string

const (
	byDiff   way = "Diff"
	byCreate way = "Patch of DELETE and CREATE"
	byUpsert way = "Patch of UPSERT"
)

// A request is the input of Diff or, if it has changes, of Patch.
type request struct {
	desired []zt.Set
	changes []types.Change
}

func (r request) plan(zone changeset.Zone, current []zt.Set, opts ...changeset.Option) (*changeset.Plan, error) {
	if r.changes != nil {
		return changeset.Patch(zone, current, r.changes, opts...)
	}
	return changeset.Diff(zone, current, r.desired, opts...)
}

func (r request) String() string {
	lines := []string{zt.Show(r.desired...)}
	for _, c := range r.changes {
		lines = append(lines, string(c.Action)+" "+zt.Show(*c.ResourceRecordSet))
	}
	return strings.Join(lines, "\n")
}

func (r request) shuffledCopy(d dice) request {
	changes := shuffled(d, r.changes)
	for i, c := range changes {
		changes[i].ResourceRecordSet = new(strictzone.Clone(*c.ResourceRecordSet))
	}
	return request{d.shuffledCopy(r.desired), changes}
}

func (d dice) shuffledCopy(sets []zt.Set) []zt.Set {
	sets = shuffled(d, sets)
	for i := range sets {
		sets[i] = strictzone.Clone(sets[i])
	}
	return sets
}

func isApexSet(s zt.Set) bool { return *s.Name == zt.Name && (s.Type == "NS" || s.Type == "SOA") }

// differences returns the listed sets that target removes or replaces, and its own that
// are new or replace one.
func differences(current, target []zt.Set) (removed, replaced, written []zt.Set) {
	was, will := meanings(current), meanings(target)
	for _, s := range current {
		switch key := keyText(&s); {
		case will[key] == "" && !isApexSet(s):
			removed = append(removed, s)
		case will[key] != "" && will[key] != was[key]:
			replaced = append(replaced, s)
		}
	}
	for _, s := range target {
		if key := keyText(&s); will[key] != was[key] {
			written = append(written, s)
		}
	}
	return removed, replaced, written
}

// ask returns a request for a zone in the trial's way, shuffled and respelled.
func (tr *trial) ask(target []zt.Set) request {
	if tr.way == byDiff {
		return request{desired: tr.respellValid(target)}
	}
	removed, replaced, written := differences(tr.current, target)
	if len(target) > 0 && tr.oneIn(4) { // a write that is repeated, or has nothing to do
		extra := pick(tr.dice, target...)
		// A CREATE that is already applied cannot go with other changes at its name.
		nameChanges := slices.ContainsFunc(slices.Concat(removed, written), func(s zt.Set) bool { return *s.Name == *extra.Name })
		isRepeat := slices.ContainsFunc(written, func(s zt.Set) bool { return keyText(&s) == keyText(&extra) })
		if tr.way == byUpsert || isRepeat || !nameChanges {
			written = append(written, extra)
		}
	}
	changes := append([]types.Change{}, zt.Deletes(tr.respell(removed)...)...)
	if tr.way == byUpsert {
		changes = append(changes, zt.Upserts(withoutDualstack(tr.respellValid(written))...)...)
	} else {
		changes = append(changes, zt.Deletes(tr.respell(replaced)...)...)
		changes = append(changes, zt.Creates(tr.respellValid(written)...)...)
	}
	return request{changes: shuffled(tr.dice, changes)}
}

// withoutDualstack undoes the one change of form that an UPSERT writes.
func withoutDualstack(sets []zt.Set) []zt.Set {
	for i, s := range sets {
		if s.AliasTarget != nil && strings.HasPrefix(strings.ToLower(rrset.Get(s.AliasTarget.DNSName)), "dualstack.") {
			sets[i] = zt.With(s, func(s *zt.Set) { s.AliasTarget.DNSName = new((*s.AliasTarget.DNSName)[len("dualstack."):]) })
		}
	}
	return sets
}

// respellValid leaves damaged sets as they are, as another spelling might mend them.
func (tr *trial) respellValid(sets []zt.Set) []zt.Set {
	valid := meanings(tr.target)
	var sound, damaged []zt.Set
	for _, s := range sets {
		if valid[keyText(&s)] == meaning(s) {
			sound = append(sound, s)
		} else {
			damaged = append(damaged, s)
		}
	}
	return shuffled(tr.dice, slices.Concat(tr.respell(sound), damaged))
}
