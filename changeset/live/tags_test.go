package live_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestSetTagsReplacesFullSet(t *testing.T) {
	f := serve(t)
	zone := live.Open(f.Client(), "/hostedzone/"+zt.ID)
	for _, prefix := range []string{"old", "new", "new"} {
		want := map[string]string{prefix: ""}
		for i := range 49 {
			want[fmt.Sprint(prefix, i)] = "v"
		}
		f.ok(zone.SetTags(t.Context(), want))
		got, err := zone.Tags(t.Context())
		if f.ok(err); !maps.Equal(got, want) || !maps.Equal(f.Tags(zt.ID), want) {
			t.Fatalf("the tags are %v", got)
		}
	}
	f.made(route53test.OpChangeTagsForResource, 5+9)
	f.ok(zone.SetTags(t.Context(), nil))
	if got := f.Tags(zt.ID); len(got) > 0 {
		t.Errorf("the tags are %v", got)
	}
}

func TestSetTagsErrors(t *testing.T) {
	f, tags := serve(t), map[string]string{"k": "v"}
	if f.open().SetTags(t.Context(), map[string]string{"": "v", "k": "v"}) == nil {
		t.Error("an empty key is accepted")
	}
	if live.Open(struct{ live.Client }{f.Client()}, zt.ID).SetTags(t.Context(), tags) == nil {
		t.Error("a client with no tag operations is accepted")
	}
	f.made(route53test.OpChangeTagsForResource, 0)
	f.only(route53test.AccessDenied, route53test.OpListTagsForResource)
	if f.open().SetTags(t.Context(), tags) == nil {
		t.Error("a denied request is no error")
	}
}

func TestChangeTagsLeavesOthersAlone(t *testing.T) {
	f := serve(t)
	f.ok(f.open().SetTags(t.Context(), map[string]string{"theirs": "1", "old": "1", "mine": "1"}))
	f.ok(f.open().ChangeTags(t.Context(), map[string]string{"mine": "2"}, []string{"old", "absent"}))
	if got := f.Tags(zt.ID); !maps.Equal(got, map[string]string{"theirs": "1", "mine": "2"}) {
		t.Errorf("the tags are %v", got)
	}
}
