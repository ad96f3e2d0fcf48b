package takeover

import (
	"maps"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/risk"
)

// A Move is a moved block.
type Move struct{ From, To string }

// Moves returns the moved blocks that turn a destroy and a create of one record set, or of
// one zone, into no change or an update.
func Moves(m *model.Model) []Move {
	var moves []Move
	for _, z := range m.Zones {
		to := z
		again := m.Recreated(z)
		if again != nil && isRename(z.Destroyer, again.Creator) && again.Zone.Private == z.Destroyer.ZoneBefore.Private {
			to = again
			moves = append(moves, moveOf(z.Destroyer, again.Creator))
		}
		for key, old := range z.Keys {
			replacement := to.Keys[key]
			if len(old.Removals) != 1 || len(old.Keepers) > 0 || replacement == nil || len(replacement.Writes) != 1 {
				continue
			}
			from, onto := old.Removals[0].Change, replacement.Writes[0].Change
			// A name or a zone ID in another form forces a replacement.
			if isRename(from, onto) && provider.StateName(from.Before) == provider.StateName(onto.After) &&
				(onto.After.ZoneID == "" || onto.After.ZoneID == from.Before.ZoneID) {
				moves = append(moves, moveOf(from, onto))
			}
		}
	}
	slices.SortFunc(moves, func(a, b Move) int { return strings.Compare(a.From, b.From) })
	return moves
}

func isRename(from, to *planjson.Change) bool {
	return from.Action == planjson.Delete && !from.Deposed && to.Action == planjson.Create
}

func moveOf(from, to *planjson.Change) Move {
	// Terraform adds or drops the index [0] by itself, but not once a moved block names the resource.
	if from.MovedFrom+"[0]" == from.Address || from.MovedFrom == from.Address+"[0]" {
		return Move{from.MovedFrom, to.Address}
	}
	return Move{from.Address, to.Address}
}

// targeting gathers the resources to apply first, so that some unknown values become known.
type targeting struct {
	model   *model.Model
	atRisk  map[*planjson.Change]bool
	targets map[string]bool
	// advice has what was said of each change, and needed the items that were looked at.
	advice map[*planjson.Change]string
	needed map[item]bool
}

func newTargeting(m *model.Model, atRisk []*risk.Finding) *targeting {
	t := &targeting{m, map[*planjson.Change]bool{}, map[string]bool{}, map[*planjson.Change]string{}, map[item]bool{}}
	for _, f := range atRisk {
		for _, c := range f.Changes {
			// A new record that another name's risk involves is safe by itself.
			t.atRisk[c] = t.atRisk[c] || f.At == nil || slices.ContainsFunc(f.At.Requests, func(r *model.Request) bool { return r.Change == c })
		}
	}
	return t
}

// add adds the sources of a change's unknown values, if they are safe to apply, and returns the advice.
func (t *targeting) add(c *planjson.Change) string {
	if t.advice[c] == "" {
		t.advice[c] = c.Address + " has values that are not known yet (" + provider.DescribeUnknown(c.After) + "); " + t.addSources(c) + ", and plan again"
	}
	return t.advice[c]
}

func (t *targeting) addSources(c *planjson.Change) string {
	sources := t.model.Order.Sources(c)
	if len(sources) == 0 {
		return "apply what they come from with -target"
	}
	for _, source := range sources {
		if t.atRisk[source] || source.ChangesRecordSets() && source.Action.Destroys() {
			return "applying " + source.Address + " first would not be safe, so write them out in the configuration, such as a target's full name in place of its fqdn"
		}
	}
	for _, source := range sources {
		t.targets[source.Address] = true
	}
	return "apply what they come from with the -target command below"
}

// addNeeded adds the sources for every other unknown value that a name would wait for.
func (t *targeting) addNeeded(g graph, n *model.NameState) {
	for _, needed := range g.reach(t.needed, item{name: n}) {
		if needed.name == nil {
			continue
		}
		for _, r := range model.Filter(needed.name.Requests, func(r *model.Request) bool { return !r.IsKnown() }) {
			t.add(r.Change)
		}
	}
}

func (t *targeting) addresses() []string { return slices.Sorted(maps.Keys(t.targets)) }
