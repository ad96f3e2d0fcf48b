package changeset

import (
	"fmt"
	"iter"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/policy"
)

// A Step is the change of one key.
type Step struct {
	Key normalize.Key
	// Before is the set exactly as listed, and After the set as it is sent. Before
	// is nil for a new set, and After for a removed one.
	Before, After *types.ResourceRecordSet
	Reason        Reason
	// Unguarded marks an UPSERT, which would overwrite an edit made since the listing.
	Unguarded bool
	// Batch is the step's index in [Plan.Batches].
	Batch int
}

// A Reason says what a step is part of.
type Reason uint8

// The reasons. The zero Reason is none of them.
const (
	Added         Reason = iota + 1 // the set is new
	Removed                         // the set is no longer desired
	Edited                          // its values, TTL, target or routing details change
	PolicyChanged                   // its group changes routing policy
	TypeChanged                     // its name trades one type for another
	Rewired                         // an unchanged alias is created again, for a guardrail
)

var reasonNames = [...]string{"", "added", "removed", "edited", "policy changed", "type changed", "rewired"}

func (r Reason) String() string {
	if r == 0 || int(r) >= len(reasonNames) {
		return fmt.Sprintf("Reason(%d)", r)
	}
	return reasonNames[r]
}

// A step adds what it takes to send a Step, and to send its inverse.
type step struct {
	Step
	rank         [2]int64
	unit         int32
	irreversible string // why Before cannot be written again, if so
}

func (s *step) set(sd side) *types.ResourceRecordSet {
	if sd == before {
		return s.Before
	}
	return s.After
}

// runs yields the longest runs of steps for which same holds between neighbours.
func runs(steps []step, same func(a, b *step) bool) iter.Seq[[]step] {
	return func(yield func([]step) bool) {
		for start, i := 0, 1; i <= len(steps); i++ {
			if i == len(steps) || !same(&steps[i-1], &steps[i]) {
				if !yield(steps[start:i]) {
					return
				}
				start = i
			}
		}
	}
}

func sameBatch(a, b *step) bool { return a.Batch == b.Batch }
func sameName(a, b *step) bool  { return a.Batch == b.Batch && a.Key.Name == b.Key.Name }
func sameGroup(a, b *step) bool { return sameName(a, b) && a.Key.Type == b.Key.Type }

// kindOf returns the policy of the changed sets of a group on one side.
func kindOf(steps []step, sd side) (policy.Kind, bool) {
	for i := range steps {
		if s := steps[i].set(sd); s != nil {
			return policy.Classify(*s), true
		}
	}
	return policy.Unknown, false
}

// explain sets the reasons of the steps at one name.
func (p *planner) explain(steps []step) {
	var only [2]bool // by side: some group is on that side alone
	alone := func(s *step, sd side) bool {
		return len(steps) > 1 && s.set(sd.other()) == nil && !p.hasGroup(sd.other(), groupOf(s.Key))
	}
	for members := range runs(steps, sameGroup) {
		for _, sd := range sides {
			only[sd] = only[sd] || alone(&members[0], sd)
		}
	}
	for members := range runs(steps, sameGroup) {
		was, had := kindOf(members, before)
		is, has := kindOf(members, after)
		retyped := only[before] && only[after] && (alone(&members[0], before) || alone(&members[0], after))
		for i := range members {
			switch s := &members[i]; {
			case s.Reason == Rewired:
			case retyped:
				s.Reason = TypeChanged
			case had && has && was != is:
				s.Reason = PolicyChanged
			case s.Before == nil:
				s.Reason = Added
			case s.After == nil:
				s.Reason = Removed
			default:
				s.Reason = Edited
			}
		}
	}
}

// whyIrreversible says why a listed set could not be created again, if so.
func (p *planner) whyIrreversible(c *change) string {
	old := c.set[before]
	if old == nil {
		if p.isApexSet(c.key) {
			return "the apex NS and SOA cannot be removed"
		}
		return ""
	}
	if policy.Classify(*old) == policy.Unknown {
		return "its routing policy is not one that this library knows"
	}
	if ptr, _ := c.pointer(before); ptr.alias {
		if g := (group{ptr.target, ptr.typ}); !p.hasGroup(before, g) && !p.wildcardHas(before, g) {
			return "it was an alias to " + display(ptr.target) + ", which did not exist"
		}
	}
	return ""
}

// plan copies the outcome into a Plan.
func (p *planner) plan() *Plan {
	plan := &Plan{
		zone: p.apex, zoneID: p.zone.ID, comment: p.comment, limits: Limits{Elements: p.limits.Elements, Chars: p.limits.Chars},
		warnings: append(p.warnings, p.setNotes...).sorted(), skipped: p.skipped.sorted(),
		steps: make([]step, len(p.changes)),
	}
	// The sites are in name order, so a counting sort leaves each batch in key order.
	starts := make([]int, 2, 8)
	for i := range p.sites {
		s := &p.sites[i]
		for int(s.batch)+1 >= len(starts) {
			starts = append(starts, 0)
		}
		starts[s.batch+1] += len(s.changes)
	}
	for b := 1; b < len(starts); b++ {
		starts[b] += starts[b-1]
	}
	var cloner rrset.Cloner
	for i := range p.sites {
		s := &p.sites[i]
		steps := plan.steps[starts[s.batch]:][:len(s.changes)]
		starts[s.batch] += len(s.changes)
		for j, c := range s.changes {
			steps[j] = step{
				Step: Step{Key: c.key, Before: cloner.Clone(c.set[before]), After: c.set[after], Unguarded: c.upsert, Batch: int(s.batch)},
				rank: c.rank, unit: s.unit, irreversible: p.whyIrreversible(c),
			}
			if c.rewired {
				steps[j].Reason, steps[j].After = Rewired, steps[j].Before
			} else if c.set[after] != nil {
				cloner.Detach(c.set[after]) // already a shallow copy
			}
		}
		p.explain(steps)
	}
	return plan
}
