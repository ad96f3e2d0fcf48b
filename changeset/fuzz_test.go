package changeset_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

// fuzzCases runs a target on variations of the cases: two lists of sets, and some settings.
func fuzzCases(f *testing.F, target func(t *testing.T, current, wanted sets, s settings)) {
	cases, err := zt.Cases("testdata/cases", strings.NewReplacer())
	if err != nil {
		f.Fatal(err)
	}
	array := func(s sets) string { return "[" + strings.ReplaceAll(zt.Show(s...), "\n", ",") + "]" }
	for i, c := range cases {
		f.Add(array(c.Current), array(c.Desired), uint16(i*8))
	}
	f.Fuzz(func(t *testing.T, currentJSON, wantedJSON string, bits uint16) {
		var current, wanted sets
		if json.Unmarshal([]byte(currentJSON), &current) == nil && json.Unmarshal([]byte(wantedJSON), &wanted) == nil {
			target(t, current, wanted, settingsOf(bits))
		}
	})
}

type settings struct {
	zone     changeset.Zone
	opts     []changeset.Option
	skipping bool
	choices  int // for the target's own use
}

func settingsOf(bits uint16) settings {
	s := settings{zone: zone, opts: with(limit(int(bits & 7))), skipping: bits&8 != 0, choices: int(bits >> 7)}
	for i, opt := range with(changeset.SkipInvalid(), changeset.PreferUpsert(), changeset.Allow(0xffff)) {
		if bits&(8<<i) != 0 {
			s.opts = append(s.opts, opt)
		}
	}
	if bits&64 != 0 {
		s.zone.Guardrails = types.ChangeGuardrailName("").Values()
	}
	return s
}

// afterSteps applies a plan with no judge, since a fuzzed listing can hold anything.
func afterSteps(current sets, plan *changeset.Plan) sets {
	current = slices.Clone(current)
	for _, step := range plan.Steps() {
		current = slices.DeleteFunc(current, func(s zt.Set) bool { return slices.Contains(normalize.Keys(sets{s}), step.Key) })
		if step.After != nil {
			current = append(current, *step.After)
		}
	}
	return current
}

func FuzzDiff(f *testing.F) {
	fuzzCases(f, func(t *testing.T, current, desired sets, s settings) {
		if _, err := changeset.Audit(s.zone, current); err != nil && brief(problemsOf(err)) != "zone-name" {
			t.Fatalf("audit: %v", err)
		}
		var drafts []changeset.Draft
		for _, set := range desired {
			drafts = append(drafts, changeset.Draft{Set: set})
		}
		_, previewErr := changeset.NewPreview(changeset.DraftZone{Zone: s.zone}, current, drafts, s.opts...)
		plan, err := changeset.Diff(s.zone, current, desired, s.opts...)
		if (plan == nil) == (err == nil) || !s.skipping && (previewErr == nil) != (err == nil) {
			t.Fatalf("plan %v with error %v; the preview's is %v", plan, err, previewErr)
		}
		if err != nil || len(plan.Skipped()) > 0 {
			return
		}
		if again, err := changeset.Diff(s.zone, afterSteps(current, plan), desired, s.opts...); err != nil || again.Len() > 0 {
			t.Fatalf("after\n%v\nthe second plan is %v\n%v", plan, err, again)
		}
	})
}

func FuzzPatch(f *testing.F) {
	fuzzCases(f, func(t *testing.T, current, written sets, s settings) {
		var asked []types.Change
		for i := range current {
			if s.choices>>(i%4)&1 == 0 && current[i].Type != "SOA" {
				asked = append(asked, remove(current[i])...)
			}
		}
		for i := range written {
			asked = append(asked, types.Change{Action: [...]types.ChangeAction{"UPSERT", "CREATE", "UPSERT", "DELETE"}[s.choices>>(4+i%4)&3], ResourceRecordSet: &written[i]})
		}
		plan, err := changeset.Patch(s.zone, current, asked, s.opts...)
		if (plan == nil) == (err == nil) {
			t.Fatalf("plan %v with error %v", plan, err)
		}
		if err != nil {
			return
		}
		if inPlace, err := reloaded(t, plan).Check(s.zone, current); err != nil || slices.Contains(inPlace, true) {
			t.Fatalf("Check gives %v, %v for\n%v", inPlace, err, plan)
		}
		if len(plan.Skipped()) > 0 {
			return
		}
		if again, err := changeset.Patch(s.zone, afterSteps(current, plan), asked, s.opts...); err != nil || again.Len() > 0 {
			t.Fatalf("after\n%v\nthe same changes give %v\n%v", plan, err, again)
		}
	})
}

// Whatever loads can be shown, undone, checked and saved again, and stays the same.
func FuzzLoad(f *testing.F) {
	files, err := filepath.Glob("testdata/plan-format-*.json")
	if err != nil {
		f.Fatal(err)
	}
	for _, file := range files {
		saved, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(saved)
	}
	f.Fuzz(func(t *testing.T, saved []byte) {
		plan := new(changeset.Plan)
		if plan.UnmarshalJSON(saved) != nil {
			return
		}
		again := reloaded(t, plan)
		if !reflect.DeepEqual(again.Batches(), plan.Batches()) || again.Render(changeset.Markdown, nil) != plan.Render(changeset.Markdown, nil) {
			t.Fatalf("saving changes\n%v\ninto\n%v", plan, again)
		}
		var before sets
		for _, step := range plan.Steps() {
			if step.Before != nil {
				before = append(before, *step.Before)
			}
		}
		if inPlace, err := plan.Check(plan.Zone(), before); err == nil && len(inPlace) != plan.Len() {
			t.Fatalf("Check gives %v for %d batches", inPlace, plan.Len())
		}
		if inverse, err := plan.Inverse(); err == nil {
			reloaded(t, inverse)
		}
	})
}
