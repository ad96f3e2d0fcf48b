package problem

import (
	"reflect"
	"testing"

	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

var a, b = zt.Key(zt.A("a")), zt.Key(zt.A("b"))

func TestSeverities(t *testing.T) {
	ofName, ofPlan := Reject(rule.TypeA, a, 3, "bad"), RejectPlan(rule.Option, "bad")
	for _, c := range []struct {
		why                string
		list               List
		refusals, warnings int
		stopsPlan          bool
	}{
		{why: "nothing"},
		{why: "a warning stops nothing", list: List{Warn(rule.OpenSlots, a, "odd")}, warnings: 1},
		{why: "a name can be skipped", list: List{ofName}, refusals: 1},
		{why: "a plan cannot", list: List{ofName, ofPlan}, refusals: 2, stopsPlan: true},
		{why: "either can be lowered", list: List{ofName.AsWarning(), ofPlan.AsWarning()}, warnings: 2},
	} {
		got := []any{len(c.list.Rejections()), len(c.list.Warnings()), c.list.Rejects(), c.list.StopsPlan()}
		if want := []any{c.refusals, c.warnings, c.refusals > 0, c.stopsPlan}; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", c.why, got, want)
		}
	}
}

func TestWarningKeepsAllButItsIndex(t *testing.T) {
	got := Reject(rule.NotOwned, a, 3, "%d", 7).WithFix("fix").RelatedTo(b).LiftedBy(Adoption).BlockedIf(true).AsWarning()
	want := Warn(rule.NotOwned, a, "7")
	want.Fix, want.Related, want.Allowance, want.Blocked = "fix", append(want.Related, b), Adoption, true
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestSortedPutsCausesFirstAndDropsRepeats(t *testing.T) {
	follows, early, late := Reject(rule.Dependency, a, 0, "x"), Reject(rule.TypeA, b, 1, "x"), Reject(rule.TypeA, b, 2, "x")
	for _, list := range []List{{follows, late, early, late}, {early, early, follows, late}} {
		if got := list.Sorted(); !reflect.DeepEqual(got, List{early, late, follows}) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestWording(t *testing.T) {
	for got, want := range map[string]string{
		Name(zt.Key(zt.A("*")).Name): "*.example.com.", Set(nil): "no such record set", Set(new(zt.A("a", 1))): "[TTL 60: 192.0.2.1]",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// Saved plans hold both the numbers and the words.
func TestAllowancesNeverChange(t *testing.T) {
	for number, words := range map[Allowance]string{
		0: "none", 1: "empty desired", 6: "mass removal, apex change", 24: "dangling alias, dualstack removal", 224: "wildcard gap, adoption, changed values",
	} {
		parsed, err := ParseAllowance(words)
		if number.Words() != words || parsed != number || err != nil {
			t.Errorf("%d is %q, and %q is %d, %v", number, number.Words(), words, parsed, err)
		}
	}
	if _, err := ParseAllowance("adoption, everything"); err == nil {
		t.Error("an unknown word is accepted")
	}
}
