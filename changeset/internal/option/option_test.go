package option

import (
	"testing"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/normalize"
)

func TestCollect(t *testing.T) {
	comment := func(s string) Option { return New(func(c *Config) { c.Comment, c.Allowed = s, problem.Adoption }) }
	if c := Collect([]Option{comment("first"), {}, comment("last")}); c.Comment != "last" || !c.Allows(problem.Adoption) || c.Allows(problem.ApexChange) {
		t.Errorf("got %+v", c)
	}
	if c := Collect[Option](nil); c.Comment != "" || c.Allowed != 0 || c.Limits != (Limits{Elements: 1000, Chars: 32000, Sets: 10000}) {
		t.Errorf("the defaults are %+v", c)
	}
}

func TestClonesGrowApart(t *testing.T) {
	original := Config{Ignored: make([]Pattern, 0, 8), Within: map[normalize.Name]bool{}}
	first, second := original.Clone(), original.Clone()
	first.Ignored, second.Ignored = append(first.Ignored, Pattern{Text: "1"}), append(second.Ignored, Pattern{Text: "2"})
	first.Within[normalize.Name{}] = true
	if first.Ignored[0].Text != "1" || len(original.Within)+len(second.Within) > 0 {
		t.Errorf("%+v shares memory with %+v", first, second)
	}
}

func TestLimitsAreAtMostTheServices(t *testing.T) {
	for limits, want := range map[Limits]bool{
		{Elements: 1000, Chars: 32000}: true, {Elements: 1, Chars: 1, Sets: 1e6, Changes: 1}: true,
		{Elements: 1001, Chars: 1}: false, {Elements: 1, Chars: 32001}: false, {Chars: 1}: false, {Elements: 1, Chars: 1, Changes: -1}: false,
	} {
		if limits.Valid() != want {
			t.Errorf("%+v: want %v", limits, want)
		}
	}
}
