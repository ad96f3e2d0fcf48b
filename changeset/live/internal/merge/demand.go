package merge

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// failureMemory is how long a coordinator that is never idle remembers a failure at a name.
// It outlasts a long Terraform run, in which the old record set may be destroyed much later.
const failureMemory = time.Hour

// A demand is what a queue knows of who wants the zone's names, beyond the edits that wait.
type demand struct {
	// announced says when a preview last showed that a key would be added. A key with no
	// type stands for any at its name.
	announced map[normalize.Name]map[normalize.Key]time.Time
	failed    map[normalize.Name][]failure // The last failure of each type and resource.

	lastMove   time.Time // When a blocked move was last seen waiting.
	failedMove failure   // The last blocked move that failed. It has no cause if none has.

	idleUntil, swept time.Time // The arguments of the last sweep.
}

// A failure is a failed attempt to create a record set.
type failure struct {
	group normalize.Key   // Its name and type.
	held  []normalize.Key // The keys of the resource that tried.
	cause error
	at    time.Time
}

func newDemand() *demand {
	return &demand{announced: map[normalize.Name]map[normalize.Key]time.Time{}, failed: map[normalize.Name][]failure{}}
}

// is reports whether f is the attempt at a group by the resource that holds some keys.
func (f failure) is(group normalize.Key, held []normalize.Key) bool {
	return f.group == group && slices.Equal(f.held, held)
}

// isMetBy reports whether a record set at key resolves what the failed one would have, or
// rules that one out.
func (f failure) isMetBy(key normalize.Key) bool {
	return key.Name == f.group.Name && (key.Type == f.group.Type || key.Type == types.RRTypeCname || f.group.Type == types.RRTypeCname)
}

func (d *demand) announce(keys []normalize.Key, now time.Time) {
	for _, key := range keys {
		if d.announced[key.Name] == nil {
			d.announced[key.Name] = map[normalize.Key]time.Time{}
		}
		d.announced[key.Name][key] = now
	}
}

func (d *demand) isAnnounced(key normalize.Key) bool {
	at := d.announced[key.Name]
	return !at[key].IsZero() || !at[normalize.Key{Name: key.Name}].IsZero()
}

func (d *demand) withdraw(keys []normalize.Key) {
	for _, key := range keys {
		d.dropAnnounced(key.Name, func(k normalize.Key, _ time.Time) bool { return k == key || k.Type == "" })
	}
}

func (d *demand) fail(wanted, held []normalize.Key, cause error, now time.Time) {
	for _, key := range wanted {
		group := zone.GroupOf(key)
		d.dropFailed(key.Name, func(f failure) bool { return f.is(group, held) })
		d.failed[key.Name] = append(d.failed[key.Name], failure{group, held, cause, now})
	}
}

func (d *demand) grant(wanted []normalize.Key) {
	for _, key := range wanted {
		d.dropFailed(key.Name, func(f failure) bool { return f.isMetBy(key) })
	}
}

// hasFailed reports whether the resource of an edit has already failed to gain all its keys.
func (d *demand) hasFailed(e *edit) bool {
	isNew := func(key normalize.Key) bool {
		return !slices.ContainsFunc(d.failed[key.Name], func(f failure) bool { return f.is(zone.GroupOf(key), e.holds) })
	}
	return !slices.ContainsFunc(e.gains, isNew)
}

// sweep forgets the failures that an idle period has followed, and whatever is too old to
// matter. Unless there has been such a period, it does its work once in each patience.
func (d *demand) sweep(idleUntil, now time.Time, patience time.Duration) {
	if idleUntil.Equal(d.idleUntil) && now.Sub(d.swept) < patience {
		return
	}
	d.idleUntil, d.swept = idleUntil, now
	for name := range d.failed {
		d.dropFailed(name, func(f failure) bool {
			return idleUntil.Sub(f.at) >= patience || now.Sub(f.at) >= max(failureMemory, patience)
		})
	}
	// An edit that arrives within one patience of an announcement waits for one more.
	for name := range d.announced {
		d.dropAnnounced(name, func(_ normalize.Key, at time.Time) bool { return now.Sub(at)/2 > patience })
	}
}

func (d *demand) dropAnnounced(name normalize.Name, drop func(normalize.Key, time.Time) bool) {
	maps.DeleteFunc(d.announced[name], drop)
	if len(d.announced[name]) == 0 {
		delete(d.announced, name)
	}
}

func (d *demand) dropFailed(name normalize.Name, drop func(failure) bool) {
	d.failed[name] = slices.DeleteFunc(d.failed[name], drop)
	if len(d.failed[name]) == 0 {
		delete(d.failed, name)
	}
}

// due returns when a cluster that would lose some groups has waited long enough for a replacement.
func (d *demand) due(cl *cluster, lost []normalize.Key, settings Settings) time.Time {
	arrived := cl.edits[len(cl.edits)-1].arrived
	brief := min(settings.BriefWait, settings.Patience)
	deadlines := []time.Time{arrived.Add(brief), d.lastMove.Add(brief)}
	for _, group := range lost {
		for _, at := range d.announced[group.Name] {
			if arrived.Sub(at) < settings.Patience {
				deadlines = append(deadlines, arrived.Add(settings.Patience))
			}
		}
	}
	return slices.MaxFunc(deadlines, time.Time.Compare)
}

// rejection returns why a cluster may not stop some groups from resolving, or nil.
func (d *demand) rejection(cl *cluster, lost []normalize.Key, patience time.Duration) error {
	held := keySet{}
	var wants []normalize.Key
	for _, e := range cl.edits {
		held.add(e.holds)
		wants = append(wants, e.wants...)
	}
	for _, group := range lost {
		for _, f := range d.failed[group.Name] {
			// A resource may release its own name, whatever it has tried before.
			if !held.hasAny(f.held) && !slices.ContainsFunc(wants, f.isMetBy) {
				return nameWanted(group, f.cause, "another edit wanted this name, and failed", "fix that edit, or drop it, and apply again")
			}
		}
	}
	if d.failedMove.cause != nil && cl.edits[0].arrived.Sub(d.failedMove.at) <= patience {
		return nameWanted(lost[0], d.failedMove.cause,
			"an edit that was to take over another resource's record set has just failed, so one may be coming for this name too",
			"if the items of a list have shifted, key the resources by name or move them in the state, and apply again")
	}
	return nil
}

func nameWanted(group normalize.Key, cause error, why, fix string) error {
	if earlier := asNameWanted(cause); earlier != nil {
		fix = earlier.Fix
	} else {
		firstLine, _, _ := strings.Cut(cause.Error(), "\n")
		why += " (" + firstLine + ")"
	}
	return changeset.Problems{{Rule: rule.NameWanted, Key: group, Index: problem.NoIndex, Cause: "the record set is not removed, because " + why, Fix: fix}}
}

// asNameWanted returns the problem of an error that nameWanted made, and otherwise nil.
func asNameWanted(err error) *changeset.Problem {
	if p, ok := errors.AsType[*changeset.Problem](err); ok && p.Rule == rule.NameWanted {
		return p
	}
	return nil
}
