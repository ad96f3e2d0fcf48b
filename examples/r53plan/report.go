package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
	"github.com/r53plan/r53plan/examples/r53plan/internal/zones"
	"github.com/r53plan/r53plan/internal/text"
)

func (a *applier) reportSuccess(results zones.Results) {
	if slices.ContainsFunc(results, func(r zones.Result) bool { return r.InSync }) && a.flags.wait > 0 {
		a.console.notef("The plan is applied and INSYNC.")
	} else {
		a.console.notef("The plan is applied.")
	}
}

// reportFailure says what became of the batches, and how to go on.
func (a *applier) reportFailure(results zones.Results) {
	if a.proposal.Several {
		a.reportZones(results)
	} else {
		for _, status := range []live.Status{live.Applied, live.NotApplied, live.Unknown} {
			a.console.notef("Batches %s: %s", status, batchList(results[0].Batches, status))
		}
	}

	anyError := func(is func(error) bool) bool {
		return slices.ContainsFunc(results, func(r zones.Result) bool { return is(r.Err) })
	}
	switch {
	case anyError(isStale):
		a.console.notef("To go on, make a new plan from the zone as it is now.")
	case anyError(isRejected), allApplied(results): // Sending it again would not help.
	case a.resumeFrom != "":
		a.console.notef("To resume, run apply again with: %s", applyFlags(a.proposal, a.resumeFrom))
	default:
		a.console.notef("To resume, run the same command again: it plans what is left.")
	}
	a.console.note("", a.proposal.AfterFailure)
}

// reportZones lists the changing zones by how far they got.
func (a *applier) reportZones(results zones.Results) {
	var done, untouched, partial []string
	for i, zone := range a.proposal.Zones {
		batches := results[i].Batches
		applied, unknown := batchList(batches, live.Applied), batchList(batches, live.Unknown)
		switch {
		case len(batches) == 0:
		case allApplied(results[i : i+1]):
			done = append(done, zone.Label())
		case countBatches(results[i:i+1], live.NotApplied) == len(batches):
			untouched = append(untouched, zone.Label())
		default:
			partial = append(partial, fmt.Sprintf("%s; of %d batches, applied: %s; unknown: %s", zone.Label(), len(batches), applied, unknown))
		}
	}
	a.console.notef("Zones done: %s", cmp.Or(strings.Join(done, ", "), "none"))
	a.console.note("Zone partly done: ", partial)
	a.console.notef("Zones not changed: %s", cmp.Or(strings.Join(untouched, ", "), "none"))
}

// applyFlags returns the flags that apply a saved plan of a proposal's zones, fit to paste
// into a POSIX shell.
func applyFlags(p *source.Proposal, path string) string {
	flags := "-plan " + text.ShellWord(path)
	if p == nil || len(p.Zones) != 1 || p.Zones[0].Redacted != "" {
		return flags
	}
	return "-zone-id " + text.ShellWord(p.Zones[0].Details.ID) + " " + flags
}

// batchList numbers the batches with a status as the plan's text does: "1-3, 5".
func batchList(batches []live.Status, status live.Status) string {
	var runs []string
	for first, end := 0, 0; first < len(batches); first = end {
		for end < len(batches) && batches[end] == batches[first] {
			end++
		}
		switch {
		case batches[first] != status:
		case end == first+1:
			runs = append(runs, strconv.Itoa(end))
		default:
			runs = append(runs, fmt.Sprintf("%d-%d", first+1, end))
		}
	}
	return cmp.Or(strings.Join(runs, ", "), "none")
}
