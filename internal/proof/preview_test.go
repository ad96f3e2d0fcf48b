package proof

import (
	"cmp"
	"slices"
	"testing"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

// hide returns a draft of s, with rubbish in the fields that it marks as unknown.
func (d dice) hide(set zt.Set) changeset.Draft {
	var draft changeset.Draft
	draft.Set = zt.With(set, func(s *zt.Set) {
		for range pick(d, 0, 0, 1, 1, 3) {
			switch d.roll(11) {
			case 0:
				draft.Unknown, s.Name = draft.Unknown|changeset.FieldName, nil
			case 1:
				draft.Unknown, s.Type = draft.Unknown|changeset.FieldType, "?"
			case 2:
				draft.Unknown, s.SetIdentifier = draft.Unknown|changeset.FieldSetID, nil
			case 3:
				draft.Unknown, s.Weight, s.Region, s.GeoLocation = draft.Unknown|changeset.FieldRouting, new(int64(-1)), "", nil
			case 4:
				draft.Unknown, s.TTL = draft.Unknown|changeset.FieldTTL, nil
			case 5:
				draft.Unknown, s.ResourceRecords = draft.Unknown|changeset.FieldValues, zt.Records("")
			case 6:
				draft.Unknown, s.AliasTarget = draft.Unknown|changeset.FieldAlias, nil
			case 7:
				draft.Unknown, s.HealthCheckId = draft.Unknown|changeset.FieldHealthCheck, nil
			case 8:
				if s.AliasTarget != nil {
					draft.Unknown, s.AliasTarget.DNSName = draft.Unknown|changeset.FieldAliasName, nil
				}
			case 9:
				if s.AliasTarget != nil {
					draft.Unknown, s.AliasTarget.HostedZoneId = draft.Unknown|changeset.FieldAliasZone, nil
				}
			case 10:
				if len(s.ResourceRecords) > 0 {
					draft.UnknownValues, s.ResourceRecords = draft.UnknownValues+1, s.ResourceRecords[1:]
				}
			}
		}
	})
	return draft
}

// Every filling is reached by hiding parts of a valid zone, so these are all of them.
func TestPlanConformsToPreview(t *testing.T) {
	check(t, shares{"previewed": 80, "with an unknown key": 30}, func(d dice) {
		tr := newTrial(d, byDiff)
		zone, desired := tr.zone, tr.respell(tr.target)
		opts := []changeset.Option{allowRemovals}
		draftZone, listed := changeset.DraftZone{Zone: zone}, tr.current
		keepsAll := false
		if tr.oneIn(5) { // the zone does not exist yet
			draftZone.ID, draftZone.UnknownID, draftZone.UnknownName, listed, tr.current = "", true, tr.oneIn(2), nil, zt.Apex()
		} else if tr.oneIn(4) {
			opts, keepsAll = append(opts, changeset.NoRemovals()), true
		}
		plan, err := changeset.Diff(zone, tr.current, desired, opts...)
		if err != nil && !keepsAll {
			tr.Fatalf("a valid zone is refused: %v", err)
		}
		if err != nil {
			return // kept sets are in the way, so this filling is not valid
		}
		tr.count("previewed")
		var drafts []changeset.Draft
		for i, s := range desired {
			drafts = append(drafts, tr.hide(s))
			tr.Logf("draft %d: %s unknown %v +%d", i, zt.Show(drafts[i].Set), drafts[i].Unknown, drafts[i].UnknownValues)
		}
		if slices.ContainsFunc(drafts, func(d changeset.Draft) bool { return d.Unknown&changeset.FieldName != 0 }) {
			tr.count("with an unknown key")
		}
		preview, err := changeset.NewPreview(draftZone, listed, drafts, opts...)
		if err != nil {
			tr.Fatalf("the preview is refused, though a valid filling exists: %v", err)
		}
		resolved, err := preview.Resolve(zone, tr.current, desired, opts...)
		if err != nil || tr.saved(resolved) != tr.saved(plan) {
			tr.Fatalf("the plan does not conform: %v\n%v\n%v", err, preview, plan)
		}

		happened := map[normalize.Key]changeset.Effect{}
		for _, s := range plan.Steps() {
			switch happened[s.Key] = changeset.Update; {
			case s.Before == nil:
				happened[s.Key] = changeset.Create
			case s.After == nil:
				happened[s.Key] = changeset.Delete
			}
		}
		for _, o := range preview.Outcomes() {
			key := o.Key
			if o.Index >= 0 {
				key = zt.Key(desired[o.Index])
			}
			if effect := cmp.Or(happened[key], changeset.Keep); o.Effect&effect == 0 {
				tr.Fatalf("%s was to %v, and did %v\n%v", key, o.Effect, effect, preview)
			}
		}
	})
}
