// Package stagetest builds the inputs of the planner's stages for their tests, and writes
// their outputs as short text.
package stagetest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

// Name returns a name of the test zone, given relative to it.
func Name(relative string) normalize.Name { return zt.Key(zt.A(relative)).Name }

// Short undoes Name.
func Short(name normalize.Name) string {
	return cmp.Or(strings.TrimSuffix(strings.TrimSuffix(name.ASCII(), zt.Name), "."), "@")
}

// Listing returns a listing of the test zone.
func Listing(sets ...zt.Set) *zone.Listing {
	return zone.NewListing(zone.Details{Apex: Name("@"), ID: zt.ID}, sets)
}

// Config returns the default options, as edit changes them if it is not nil.
func Config(edit func(*option.Config)) *option.Config {
	return option.Collect([]option.Option{option.New(edit)})
}

// View returns the view of going from one list of record sets to another, with no checks.
func View(before, after []zt.Set) *zone.View {
	l := Listing(before...)
	recorder := zone.NewRecorder(l)
	var changes []zone.Change
	stays := map[zone.SetIndex]bool{}
	for i := range after {
		key := zt.Key(after[i])
		listed := l.Find(key)
		stays[listed] = true
		if listed == zone.None || !normalize.Equal(before[listed], after[i]) {
			records := [2]zone.Record{recorder.Listed(listed), recorder.Written(key, &after[i])}
			changes = append(changes, zone.Change{Key: key, Records: records, Listed: listed, Index: zone.InputIndex(i)})
		}
	}
	for i := range l.All {
		if !stays[i] {
			changes = append(changes, zone.Change{Key: l.Key(i), Records: [2]zone.Record{recorder.Listed(i)}, Listed: i, Index: zone.None})
		}
	}
	slices.SortFunc(changes, func(a, b zone.Change) int { return a.Key.Compare(b.Key) })
	return zone.NewView(l, changes)
}

// Changes returns "+a -b ~c" for a new, a removed and an updated key, with "!" after an
// invalid change.
func Changes(changes []zone.Change) string {
	var words []string
	for _, c := range changes {
		word := "~" + Short(c.Key.Name)
		switch {
		case !c.Has(zone.Before):
			word = "+" + word[1:]
		case !c.Has(zone.After):
			word = "-" + word[1:]
		}
		if c.Invalid {
			word += "!"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// Problems returns "name rule" for each problem, with "?" after a warning.
func Problems(list problem.List) string {
	var words []string
	for _, p := range list.Sorted() {
		word := string(p.Rule)
		if p.Key.Name != (normalize.Name{}) {
			word = Short(p.Key.Name) + " " + word
		}
		if p.Severity == problem.Warning {
			word += "?"
		}
		words = append(words, word)
	}
	return strings.Join(words, ", ")
}
