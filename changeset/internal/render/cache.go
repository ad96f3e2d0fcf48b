package render

import (
	"cmp"
	"fmt"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// oldAnswers says how long resolvers can cache the record sets that a plan changes or removes.
type oldAnswers struct {
	// These describe the record set with the longest TTL. Seconds is 0 if there is none.
	key     normalize.Key
	seconds int64
	isAlias bool

	// unknownAlias says that the plan does not record the TTL of some alias's target.
	unknownAlias bool
}

// add takes a step into account. What resolvers hold has the old TTL, so lowering the TTL in
// the same step does not help.
func (o *oldAnswers) add(s plan.Step, apex normalize.Name) {
	old := s.Sets[zone.Before]
	if old == nil || s.Reason == plan.Rewired {
		return
	}
	seconds, isAlias := rrset.Get(old.TTL), old.AliasTarget != nil
	switch {
	case isAlias && zone.AliasName(old).In(apex):
		seconds = int64(s.OldAliasTTL)
		o.unknownAlias = o.unknownAlias || seconds == 0
	case isAlias:
		seconds = plan.ServiceTTL
	}
	if cmp.Or(cmp.Compare(seconds, o.seconds), o.key.Compare(s.Key)) > 0 {
		o.key, o.seconds, o.isAlias = s.Key, seconds, isAlias
	}
}

// oldAnswers writes the line on how long old answers last, if there are any.
func (w *page) oldAnswers(o oldAnswers) {
	if o.seconds == 0 {
		if o.unknownAlias {
			w.WriteString("Resolvers may keep an alias's old answers for as long as its target's TTL.\n")
		}
		return
	}
	fmt.Fprintf(w, "Resolvers may keep old answers for up to %s, the TTL of %s", duration(o.seconds), w.code(o.key.String()))
	if o.isAlias {
		w.WriteString(" (from its alias target)")
	}
	if o.unknownAlias {
		w.WriteString(", or for longer where an alias's target has a longer one")
	}
	w.WriteString(".\n")
}

// duration returns seconds as a TTL is written, and also in a larger unit, rounded up.
func duration(seconds int64) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	exact := text.Count(int(seconds), "second", "seconds")
	roundedUp := func(unit int64, name string) string {
		return exact + " (" + text.Count(int((seconds+unit-1)/unit), name, name+"s") + ")"
	}
	switch {
	case seconds > 2*day:
		return roundedUp(day, "day")
	case seconds >= 2*hour, seconds == hour:
		return roundedUp(hour, "hour")
	case seconds >= 2*minute:
		return roundedUp(minute, "minute")
	}
	return exact
}
