package changeset_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestCases(t *testing.T) {
	cases, err := zt.Cases("testdata/cases", strings.NewReplacer())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.File, func(t *testing.T) {
			zone := changeset.Zone{Name: c.Zone.Name, ID: c.Zone.ID}
			plan, err := changeset.Diff(zone, c.Current, c.Desired)
			if (err != nil) != (c.Expect == "reject") || (err != nil) != (plan == nil) {
				t.Fatalf("%s\nwant %s, got error %v and plan:\n%v", c.About, c.Expect, err, plan)
			}
			for _, word := range c.Mentions {
				if !strings.Contains(strings.ToLower(err.Error()), word) {
					t.Errorf("the error lacks %q: %v", word, err)
				}
			}
			if (plan.Len() > 0) != (c.Expect == "converge") {
				t.Fatalf("want %s, got:\n%v", c.Expect, plan)
			}
			if c.Expect != "converge" {
				return
			}
			judge := zt.Judge(zone.Name, zone.ID)
			if err := errors.Join(judge.Seed(c.Current...), judge.Apply(plan.Batches()[0])); err != nil {
				t.Fatal(err)
			}
			if diff := zt.Differences(judge.Sets(), c.After); diff != nil {
				t.Error(diff)
			}
			if again, err := changeset.Diff(zone, judge.Sets(), c.Desired); err != nil || again.Len() > 0 {
				t.Errorf("the second plan is not empty: %v\n%v", err, again)
			}
		})
	}
}

func TestRecordedReplies(t *testing.T) {
	replies, err := zt.Replies("testdata/replies")
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range replies {
		t.Run(r.ID, func(t *testing.T) {
			zone := changeset.Zone{Name: zt.Name, ID: zt.ID, Private: r.Private}
			plan, err := changeset.Diff(zone, nil, r.Sets)
			got := zt.Accept
			switch {
			case err != nil:
				got = zt.Refuse
			case len(plan.Warnings()) > 0:
				got = zt.Warn
			case zt.Show(*plan.Steps()[0].After) != zt.Show(r.Sets[0]):
				got = zt.Mend
			}
			if got != r.Planner {
				t.Fatalf("the verdict is %s, want %s: %v\n%v", got, r.Planner, err, plan)
			}
			if _, refusal := send(zone, nil, plan); refusal != nil && got != zt.Warn {
				t.Error(refusal)
			}
		})
	}
}
