package zonetags_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/r53plan/r53plan/changeset/zonetags"
)

type tags = map[string]string

func TestMerge(t *testing.T) {
	defaults, own := tags{"a": "1", "b": "1", "c": "1"}, tags{"b": "2", "c": "", "A": "2"}
	got := zonetags.Merge(defaults, own)
	if diff := cmp.Diff(tags{"a": "1", "b": "2", "c": "", "A": "2"}, got); diff != "" {
		t.Error(diff)
	}
	clear(zonetags.Merge(defaults, nil))
	clear(zonetags.Merge(nil, own))
	if len(defaults) != 3 || len(own) != 3 {
		t.Error("the result shares memory with an input")
	}
}

func TestOwn(t *testing.T) {
	for _, tt := range []struct {
		why                                 string
		current, defaults, configured, want tags
	}{
		{"null stays null", tags{"a": "1"}, tags{"a": "1"}, nil, nil},
		{"empty stays empty", tags{"a": "1"}, tags{"a": "1"}, tags{}, tags{}},
		{"a configured tag may equal a default", tags{"a": "1"}, tags{"a": "1"}, tags{"a": "1"}, tags{"a": "1"}},
		{"an edited own tag is drift", tags{"a": "1"}, tags{"a": "1"}, tags{"a": "2"}, tags{"a": "1"}},
		{"an edited default is drift", tags{"a": "2"}, tags{"a": "1"}, nil, tags{"a": "2"}},
		{"a removed tag is drift", nil, nil, tags{"a": "1"}, tags{}},
		{"an empty value is no default", tags{"a": ""}, nil, nil, tags{"a": ""}},
		{"AWS's tags are not drift", tags{"aws:x": "1"}, nil, nil, nil},
	} {
		if diff := cmp.Diff(tt.want, zonetags.Own(tt.current, tt.defaults, tt.configured)); diff != "" {
			t.Errorf("%s: %s", tt.why, diff)
		}
	}
}

func numbered(prefix string, n int) tags {
	m := tags{}
	for i := range n {
		m[fmt.Sprintf("%s%02d", prefix, i)] = "v"
	}
	return m
}

func TestDiffPacksFewestRequests(t *testing.T) {
	for _, tt := range []struct {
		remove, add int
		want        string // removals/additions of each request
	}{
		{0, 0, ""}, {10, 10, "10/10"}, {11, 0, "10/0 1/0"}, {0, 11, "0/10 0/1"},
		{11, 11, "10/0 1/10 0/1"}, {1, 60, "1/10 0/10 0/10 0/10 0/10 0/10"},
	} {
		requests, err := zonetags.Diff(numbered("old", tt.remove), numbered("new", tt.add))
		var sizes []string
		for _, r := range requests {
			sizes = append(sizes, fmt.Sprintf("%d/%d", len(r.Remove), len(r.Add)))
		}
		if got := strings.Join(sizes, " "); got != tt.want || err != nil {
			t.Errorf("remove %d, add %d: got %q, %v; want %q", tt.remove, tt.add, got, err, tt.want)
		}
	}
}

func TestDiffNamesEveryBadTag(t *testing.T) {
	long := strings.Repeat("k", 129)
	requests, err := zonetags.Diff(tags{"old": ""}, tags{
		"": "v", "a\x1b": "\xff", "b": strings.Repeat("v", 257), "fine": "", long: "v",
	})
	want := `tag "": the key is empty
tag "a\x1b": the key has a character other than letters, numbers, spaces and _ . : / = + - @
tag "a\x1b": the value is not valid UTF-8
tag "b": the value has 257 characters, and the limit is 256
tag "` + long + `": the key has 129 characters, and the limit is 128`
	if requests != nil || fmt.Sprint(err) != want {
		t.Errorf("got %v and:\n%v\nwant no requests and:\n%s", requests, err, want)
	}
}

func TestDiffAccepts(t *testing.T) {
	odd := tags{strings.Repeat("k", 200): "\x00"}
	for _, tt := range []struct {
		why              string
		current, desired tags
		requests         int
	}{
		{"limits count characters", nil, tags{strings.Repeat("é", 128): strings.Repeat("é", 256)}, 1},
		{"what the zone has is not checked", odd, odd, 0},
		{"AWS's keys are left alone", tags{"aws:a": "1", "AWS:b": "1"}, tags{"aws:a": "2", "aws:c": "1"}, 0},
		{"the prefix includes its colon", tags{"aws": "1"}, nil, 1},
	} {
		if got, err := zonetags.Diff(tt.current, tt.desired); len(got) != tt.requests || err != nil {
			t.Errorf("%s: got %d requests, %v; want %d", tt.why, len(got), err, tt.requests)
		}
	}
}

var (
	anyKey   = rapid.StringMatching(`[a-fA]{1,2}`)
	anyValue = rapid.SampledFrom([]string{"", "1", "2"})
)

func TestDiffReachesDesiredTags(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		many := rapid.MapOfN(anyKey, anyValue, rapid.IntRange(0, 25).Draw(t, "least"), 40)
		current, desired := many.Draw(t, "current"), many.Draw(t, "desired")
		requests, err := zonetags.Diff(current, desired)
		if err != nil {
			t.Fatal(err)
		}
		zone := maps.Clone(current)
		var removed, added []string
		for _, r := range requests {
			if len(added) > 0 && r.Remove != nil {
				t.Fatal("a removal comes after an addition")
			}
			for _, key := range r.Remove {
				if _, ok := desired[key]; ok {
					t.Fatalf("%q stays but is removed", key)
				}
				delete(zone, key)
				removed = append(removed, key)
			}
			for _, tag := range r.Add {
				if old, ok := zone[*tag.Key]; ok && old == *tag.Value {
					t.Fatalf("%q is added unchanged", *tag.Key)
				}
				zone[*tag.Key] = *tag.Value
				added = append(added, *tag.Key)
			}
		}
		if !maps.Equal(zone, desired) || !slices.IsSorted(removed) || !slices.IsSorted(added) {
			t.Fatalf("removing %v and adding %v gives %v", removed, added, zone)
		}
	})
}

func TestMergeDrafts(t *testing.T) {
	type draft = zonetags.Draft
	known, unknownA := draft{Known: tags{"a": "1", "b": "1"}}, draft{UnknownValues: []string{"a"}}
	for _, tt := range []struct {
		why                 string
		defaults, own, want draft
	}{
		{"unknown own tags are not just the defaults", known, draft{Unknown: true}, draft{Unknown: true}},
		{"unknown defaults may add any key", draft{Unknown: true}, known, draft{Unknown: true}},
		{"an unknown value hides only its default", known, unknownA, draft{Known: tags{"b": "1"}, UnknownValues: []string{"a"}}},
		{"a known value beats an unknown default", unknownA, known, known},
		{
			"unknown keys are sorted and listed once", draft{UnknownValues: []string{"z", "a"}}, unknownA,
			draft{Known: tags{}, UnknownValues: []string{"a", "z"}},
		},
	} {
		if diff := cmp.Diff(tt.want, zonetags.MergeDrafts(tt.defaults, tt.own)); diff != "" {
			t.Errorf("%s: %s", tt.why, diff)
		}
	}
}

func TestMergeDraftsAgreesWithAnyFilling(t *testing.T) {
	draw := func(t *rapid.T) (zonetags.Draft, tags) {
		known, filling := rapid.MapOf(anyKey, anyValue).Draw(t, "known"), rapid.MapOf(anyKey, anyValue).Draw(t, "filling")
		return zonetags.Draft{Known: known, UnknownValues: slices.Sorted(maps.Keys(filling))}, zonetags.Merge(known, filling)
	}
	rapid.Check(t, func(t *rapid.T) {
		defaults, filledDefaults := draw(t)
		own, filledOwn := draw(t)
		planned, final := zonetags.MergeDrafts(defaults, own), zonetags.Merge(filledDefaults, filledOwn)
		for _, key := range planned.UnknownValues {
			if _, ok := final[key]; !ok {
				t.Fatalf("%q was planned but is absent", key)
			}
			delete(final, key)
		}
		if !maps.Equal(planned.Known, final) {
			t.Fatalf("planned %v, got %v", planned.Known, final)
		}
	})
}

func TestTagCharacters(t *testing.T) {
	for text, valid := range map[string]bool{"Zürich 1_.:/=+-@": true, "a,b": false, "*.example.com": false, "a\tb": false, "(x)": false} {
		if _, err := zonetags.Diff(nil, map[string]string{"k": text}); (err == nil) != valid {
			t.Errorf("%q: %v", text, err)
		}
	}
}
