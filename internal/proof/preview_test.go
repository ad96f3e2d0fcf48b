package proof

import (
	"cmp"
	"testing"

	"pgregory.net/rapid"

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
	rapid.Check(t, func(t *rapid.T) {
		tr := newTrial(t)
		opts := []changeset.Option{changeset.Allow(changeset.MassRemoval)}
		draftZone, listed := changeset.DraftZone{Zone: zone}, tr.current
		if tr.oneIn(5) { // the zone does not exist yet
			draftZone.ID, draftZone.UnknownID, draftZone.UnknownName, listed, tr.current = "", true, tr.oneIn(2), nil, zt.Apex()
		} else if tr.oneIn(4) {
			opts = append(opts, changeset.NoRemovals())
		}
		plan, err := changeset.Diff(zone, tr.current, tr.desired, opts...)
		if err != nil {
			return // kept sets are in the way, so this filling is not valid
		}
		var drafts []changeset.Draft
		for i, s := range tr.desired {
			drafts = append(drafts, tr.hide(s))
			t.Logf("draft %d: %s unknown %v +%d", i, zt.Show(drafts[i].Set), drafts[i].Unknown, drafts[i].UnknownValues)
		}
		preview, err := changeset.NewPreview(draftZone, listed, drafts, opts...)
		if err != nil {
			t.Fatalf("the preview is refused, though a valid filling exists: %v", err)
		}
		resolved, err := preview.Resolve(zone, tr.current, tr.desired, opts...)
		if err != nil || tr.saved(resolved) != tr.saved(plan) {
			t.Fatalf("the plan does not conform: %v\n%v\n%v", err, preview, plan)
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
				key = zt.Key(tr.desired[o.Index])
			}
			if effect := cmp.Or(happened[key], changeset.Keep); o.Effect&effect == 0 {
				t.Fatalf("%s was to %v, and did %v\n%v", key, o.Effect, effect, preview)
			}
		}
	})
}
