package tfplan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func member(id string) zt.Set { return zt.Weighted(zt.A("www", 1), id, 1) }

func members(n int) []zt.Set {
	var sets []zt.Set
	for i := range n {
		sets = append(sets, member(fmt.Sprint("m", i)))
	}
	return sets
}

func longText(values int, letter string) zt.Set {
	var all []string
	for i := range values {
		all = append(all, fmt.Sprintf(`"%03d%s"`, i, strings.Repeat(letter, 245)))
	}
	return zt.Plain("big", "TXT", all...)
}

var (
	www, origin, toOrigin = zt.A("www", 1), zt.A("origin", 1), zt.Alias("www", "A", "origin")
	cname                 = zt.CNAME("www", "example.net.")
	wildcard              = zt.A("*", 9)
	validation            = zt.CNAME("_1", "_2.acm-validations.aws.")
	spf, proof            = zt.Plain("@", "TXT", `"v=spf1 -all"`), zt.Plain("@", "TXT", `"proof"`)
)

// verdictCases has what the recorded plans do not. Sent has the resources in the patch.
var verdictCases = []struct {
	why        string
	resources  []resource
	others     []zt.Set
	zone       func(*changeset.Zone)
	want, sent string
}{
	{
		why:       "a name that trades types has no answer in between",
		resources: []resource{destroyed("old", www), created("new", zt.Plain("www", "AAAA", "2001:db8::1"))},
		want:      "gap: new old", sent: "new old",
	}, {
		why:       "a name that keeps another type has",
		resources: []resource{destroyed("old", www), created("new", zt.Plain("www", "AAAA", "2001:db8::1"))},
		others:    []zt.Set{zt.Plain("www", "TXT", `"x"`)},
	}, {
		why:       "a group whose members all change",
		resources: []resource{destroyed("a", member("a")), destroyed("b", member("b")), created("c", member("c"))},
		want:      "gap: a b c", sent: "a b c",
	}, {
		why:       "a group is over its limit if the new members come first",
		resources: []resource{destroyed("old", member("old")), created("x", member("x")), created("y", member("y")), destroyed("older", member("older"))},
		others:    members(97),
		want:      "failure: old older x y [policy-max]", sent: "old older x y",
	}, {
		why:       "a new name's first set hides the wildcard from its other types",
		resources: []resource{created("a", www), created("txt", zt.Plain("www", "TXT", `"x"`))},
		others:    []zt.Set{wildcard},
		want:      "gap: a txt", sent: "a txt",
	}, {
		why:       "unless the type that the wildcard has comes first",
		resources: []resource{created("a", www), created("txt", zt.Plain("www", "TXT", `"x"`)).referring("a")},
		others:    []zt.Set{wildcard},
	}, {
		why:       "new names beside a wildcard",
		resources: []resource{created("a", www), created("b", origin)},
		others:    []zt.Set{wildcard},
	}, {
		why:       "a delegation takes over from records",
		resources: []resource{destroyed("host", zt.A("host.lab", 1)), created("ns", zt.Plain("lab", "NS", "ns.example.net"))},
		want:      "gap: host ns", sent: "host ns",
	}, {
		why:       "a CNAME that a delegation has hidden needs its new target first",
		resources: []resource{destroyed("ns", zt.Plain("lab", "NS", "ns.example.net")), created("origin", origin)},
		others:    []zt.Set{zt.CNAME("host.lab", "origin")},
		want:      "gap: ns origin", sent: "origin",
	}, {
		why:       "a wildcard takes over from a delegation only once its name is gone",
		resources: []resource{destroyed("ns", zt.Plain("lab", "NS", "ns.example.net")), destroyed("a", zt.A("lab", 1))},
		others:    []zt.Set{wildcard},
		want:      "gap: a ns", sent: "a ns",
	}, {
		why: "a wildcard that stands in for a new name may lead nowhere by then",
		resources: []resource{
			destroyed("ns", zt.Plain("lab", "NS", "ns.example.net")), created("host", zt.A("host.lab", 1)),
			changed("any", zt.CNAME("*.lab", "example.net."), zt.CNAME("*.lab", "nowhere")),
		},
		want: "gap: any host ns; warning: any [answer-no-host]", sent: "host",
	}, {
		why:       "a CNAME needs no order to a new target",
		resources: []resource{created("origin", origin), created("www", zt.CNAME("www", "origin"))},
	}, {
		why:       "unless it has an answer to lose",
		resources: []resource{created("origin", origin), changed("www", cname, zt.CNAME("www", "origin"))},
		want:      "gap: origin www", sent: "origin www",
	}, {
		why:       "two aliases that trade places can form a loop",
		resources: []resource{changed("www", toOrigin, www), changed("origin", origin, zt.Alias("origin", "A", "www"))},
		want:      "gap: origin www; failure: origin www [alias-loop]", sent: "origin www",
	}, {
		why:       "a reference to one instance is no order for another",
		resources: []resource{created("host[0]", zt.A("other", 1)), created("host[1]", origin), created("www", toOrigin).referring("host[0].name", "host[0]", "host")},
		want:      "failure: host[1] www [alias-target-exists]", sent: "host[1] www",
	}, {
		why:       "a reference to the instance is",
		resources: []resource{created("host[1]", origin), created("www", toOrigin).referring("host[1].name", "host[1]", "host")},
	}, {
		why:       "so is one through a resource that does not change",
		resources: []resource{created("origin", origin), kept("mid", zt.A("mid", 1)).referring("origin"), created("www", toOrigin).referring("mid")},
	}, {
		why:       "the state shows a dependency on a new resource",
		resources: []resource{created("origin", origin), {name: "www", before: &www, after: &toOrigin, dependedOn: []string{"origin"}}},
	}, {
		why:       "a target that only changes its values is not sent",
		resources: []resource{changed("origin", origin, zt.A("origin", 2)), destroyed("old", cname), created("new", toOrigin)},
		want:      "failure: new old [cname-exclusive]", sent: "new old",
	}, {
		why:       "a needed target with unknown values leaves the name",
		resources: []resource{created("origin", origin).unknown("records"), destroyed("old", cname), created("new", toOrigin).referring("origin")},
		want:      "failure: new old origin [cname-exclusive], left",
	}, {
		why: "other names are sent all the same",
		resources: []resource{
			destroyed("a", www), created("b", www).unknown("ttl"), destroyed("c", origin), created("d", origin),
		},
		want: "loss: a b, left; loss: c d", sent: "c d",
	}, {
		why:       "an unknown weight is still a weighted set",
		resources: []resource{created("new", member("a")).marking("after_unknown", object{"weighted_routing_policy": []object{{"weight": true}}})},
		others:    []zt.Set{www},
		want:      "rejected: new [group-one-policy]",
	}, {
		why:       "an unknown identifier is still in its group",
		resources: []resource{destroyed("old", member("a")), created("new", member("b")).unknown("set_identifier")},
		want:      "gap: new old, left",
	}, {
		why:       "an unknown name may be an alias's target",
		resources: []resource{created("origin", origin).unknown("name"), created("www", toOrigin)},
		want:      "not judged: origin; not judged: www [alias-target-exists]",
	}, {
		why:       "but hides no other rejection",
		resources: []resource{created("other", origin).unknown("name"), created("new", cname)},
		others:    []zt.Set{www},
		want:      "rejected: new [cname-exclusive]; not judged: other",
	}, {
		why:       "a record in an unknown zone is checked by itself",
		resources: []resource{created("new", zt.Plain("www", "A", "192.0.2")).unknown("zone_id")},
		want:      "rejected: new [type-a]",
	}, {
		why:       "an invalid name",
		resources: []resource{created("new", zt.A("a..b", 1))},
		want:      "rejected: new [name-empty-label]",
	}, {
		why:       "a CREATE fails even if the set is as it would make it",
		resources: []resource{created("new", www)},
		others:    []zt.Set{www},
		want:      "rejected: new [create-exists]",
	}, {
		why:       "allow_overwrite adopts a set",
		resources: []resource{created("origin", origin).overwriting(), created("www", toOrigin)},
		others:    []zt.Set{origin},
	}, {
		why:       "two resources may write one set alike",
		resources: []resource{created("a", www).overwriting(), created("b", www).overwriting()},
	}, {
		why:       "but not unlike",
		resources: []resource{created("a", www).overwriting(), created("b", zt.A("www", 2)).overwriting()},
		want:      "loss: a b [key-twice], left",
	}, {
		why:       "an unknown value is taken to be unlike that of a resource that stays",
		resources: []resource{kept("spf", spf), created("proof", proof).overwriting().unknown("records")},
		want:      "loss: proof spf [key-twice], left",
	}, {
		why:       "except in a validation record",
		resources: []resource{kept("a", validation), created("b", validation).overwriting().unknown("records")},
		want:      "not judged: b",
	}, {
		why:       "two resources cannot both create it",
		resources: []resource{created("a", www), created("b", www)},
		want:      "rejected: a b [create-exists]",
	}, {
		why:       "and one that creates it must come first",
		resources: []resource{created("a", www), created("b", www).overwriting()},
		want:      "failure: a b [create-exists]", sent: "a",
	}, {
		why:       "destroying one of two deletes the set",
		resources: []resource{kept("a", www), destroyed("b", www)},
		want:      "loss: a b", sent: "a b",
	}, {
		why:       "an alias that stays loses its target",
		resources: []resource{destroyed("origin", origin)},
		others:    []zt.Set{toOrigin},
		want:      "gap: origin [safe-dangling-alias], left",
	}, {
		why:       "an alias and its target may go in any order",
		resources: []resource{destroyed("origin", origin), destroyed("www", toOrigin)},
	}, {
		why:       "unless a guardrail forbids that",
		resources: []resource{destroyed("origin", origin), destroyed("www", toOrigin)},
		zone:      func(z *changeset.Zone) { z.Guardrails = []types.ChangeGuardrailName{"ALIAS_TARGET_CHECK"} },
		want:      "failure: origin www [guard-optional]", sent: "www",
	}, {
		why:       "which a dependency satisfies",
		resources: []resource{destroyed("origin", origin), {name: "www", before: &toOrigin, dependedOn: []string{"origin"}}},
		zone:      func(z *changeset.Zone) { z.Guardrails = []types.ChangeGuardrailName{"ALIAS_TARGET_CHECK"} },
	}, {
		why:       "another service's zone",
		resources: []resource{created("www", www)},
		zone:      func(z *changeset.Zone) { z.LinkedService = "servicediscovery.amazonaws.com" },
		want:      "rejected: www [linked-service]",
	}, {
		why:       "an UPSERT counts twice",
		resources: []resource{changed("big", longText(70, "a"), longText(70, "b"))},
		want:      "rejected: big [limit-chars]",
	}, {
		why:       "a CREATE once",
		resources: []resource{created("big", longText(70, "a"))},
	}, {
		why: "the apex NS is left out of a patch of the apex",
		resources: []resource{
			destroyed("old", zt.A("@", 1)), created("new", zt.A("@", 1)), created("ns", zt.Plain("@", "NS", "ns.example.org")).overwriting(),
		},
		want: "loss: new old", sent: "new old",
	}, {
		why:       "a replacement of unknown name may have the old name",
		resources: []resource{replaced("www", www).unknown("name")},
		want:      "gap: www, left",
	}, {
		why:       "created first, it then fails",
		resources: []resource{replaced("www", www).creatingFirst().unknown("name")},
		want:      "failure: www [create-exists], left",
	}, {
		why:       "or under allow_overwrite is lost",
		resources: []resource{replaced("www", www).creatingFirst().overwriting().unknown("name", "zone_id")},
		want:      "loss: www, left",
	}, {
		why:       "a gap in a certificate's validation record is harmless",
		resources: []resource{replaced("v", validation).overwriting().unknown("name", "records")},
		want:      "not judged: v",
	}, {
		why:       "also if its name is known",
		resources: []resource{replaced("v", validation)},
	}, {
		why:       "or if a wildcard's and its parent's resources share it",
		resources: []resource{replaced("v[0]", validation).overwriting(), replaced("v[1]", validation).overwriting()},
	}, {
		why:       "or another certificate's",
		resources: []resource{kept("other", validation), replaced("v", validation).overwriting().unknown("name", "records")},
		want:      "not judged: v",
	}, {
		why:       "unless it is created first",
		resources: []resource{kept("other", validation), replaced("v", validation).overwriting().creatingFirst()},
		want:      "loss: other v", sent: "v",
	}, {
		why:       "its loss is harmful",
		resources: []resource{destroyed("old", validation), created("new", validation).overwriting().unknown("name", "type", "records")},
		want:      "loss: new old, left",
	}, {
		why:       "another resource of unknown name may be the replacement, whatever its values",
		resources: []resource{destroyed("old", www), created("new", zt.A("www", 2)).unknown("name")},
		want:      "loss: new old, left",
	}, {
		why:       "and any type may replace a CNAME",
		resources: []resource{destroyed("old", cname), created("new", www).unknown("name")},
		want:      "loss: new old, left",
	}, {
		why:       "but not another type",
		resources: []resource{destroyed("old", spf), created("new", www).unknown("name")},
		want:      "not judged: new",
	}, {
		why:       "a CNAME that a service issues replaces no host",
		resources: []resource{destroyed("old", cname), created("new", cname).unknown("name", "records")},
		want:      "not judged: new",
	}, {
		why:       "a destroy and a create of one name are probably in one zone, and nothing is sent on that",
		resources: []resource{destroyed("old", cname), created("new", www).unknown("zone_id")},
		want:      "failure: new old [cname-exclusive], left",
	}, {
		why:       "a rename in an unknown zone is a rename",
		resources: []resource{changed("r", www, origin).unknown("zone_id")},
		want:      "not judged: r",
	}, {
		why:       "allow_overwrite drops a value that no resource holds",
		resources: []resource{created("proof", proof).overwriting()},
		others:    []zt.Set{spf},
		want:      "loss: proof, left",
	}, {
		why:       "so may an unknown value",
		resources: []resource{created("proof", proof).overwriting().unknown("records")},
		others:    []zt.Set{spf},
		want:      "loss: proof, left",
	}, {
		why:       "or an alias",
		resources: []resource{created("www", www).overwriting()},
		others:    []zt.Set{origin, toOrigin},
		want:      "loss: www, left",
	}, {
		why:       "it drops nothing if it keeps the value, whatever its form and TTL",
		resources: []resource{created("txt", zt.Plain("@", "TXT", `"proof"`, `"v=spf1 -all"`)).overwriting(), created("www", zt.TTL(zt.Plain("www", "CNAME", "EXAMPLE.net"), 5)).overwriting()},
		others:    []zt.Set{spf, cname},
	}, {
		why:       "a validation record that another stack made gets the same value",
		resources: []resource{created("v", validation).overwriting().unknown("records")},
		others:    []zt.Set{validation},
		want:      "not judged: v",
	}, {
		why:       "an adopted record set is sent conditionally with the rest of its name",
		resources: []resource{destroyed("old", www), created("new", www), created("txt", zt.Plain("www", "TXT", `"x"`)).overwriting()},
		others:    []zt.Set{zt.Plain("www", "TXT", `"x"`)},
		want:      "loss: new old", sent: "new old txt",
	}, {
		why:       "the planner's warnings are passed on",
		resources: []resource{created("host", zt.A("host.lab", 1))},
		others:    []zt.Set{zt.Plain("lab", "NS", "ns.example.net")},
		want:      "warning: host [answer-hidden]",
	}, {
		why:       "a warning about a record set that stays names the resource that causes it",
		resources: []resource{destroyed("origin", origin)},
		others:    []zt.Set{zt.CNAME("www", "origin")},
		want:      "warning: origin [answer-no-host]",
	}, {
		why:       "a validation record in the state is Terraform's to remove",
		resources: []resource{destroyed("v", validation)},
	}, {
		why:       "a change of format beside a real change is stored",
		resources: []resource{changed("www", cname, zt.TTL(zt.Plain("www", "CNAME", "example.net"), 300))},
	},
}

func TestVerdicts(t *testing.T) {
	for _, c := range verdictCases {
		t.Run(c.why, func(t *testing.T) {
			listing := tfplan.Listing{Zone: testZone, Sets: setsBefore(c.resources, c.others...)}
			if c.zone != nil {
				c.zone(&listing.Zone)
			}
			report, err := read(t, planJSON(t, c.resources)).Check([]tfplan.Listing{listing})
			must(t, err)
			var sent []string
			for _, patch := range report.Patches {
				apply(t, patch, listing.Sets)
				sent = slices.Compact(slices.Sorted(slices.Values(patch.Addresses)))
			}
			if got := summarize(report); got != c.want || !slices.Equal(sent, addressesOf(strings.Fields(c.sent))) {
				t.Errorf("got %q, sending %q; want %q, sending %q\n%v", got, sent, c.want, c.sent, report)
			}
		})
	}
}

func TestADanglingAliasCanBeAllowed(t *testing.T) {
	resources := []resource{destroyed("origin", origin)}
	listings := []tfplan.Listing{{Zone: testZone, Sets: setsBefore(resources, toOrigin)}}
	report, err := read(t, planJSON(t, resources)).Check(listings, changeset.Allow(changeset.DanglingAlias))
	must(t, err)
	if summarize(report) != "warning: origin [safe-dangling-alias]" {
		t.Error(report)
	}
}

func TestAStaleChangeOfTypeIsRejected(t *testing.T) {
	report := check(t, []resource{changed("www", cname, www)}, append(zt.Apex(), zt.TTL(cname, 5)))
	if got := summarize(report); got != "rejected: www [delete-exact]" {
		t.Error(got)
	}
}

func TestTextIsSafeForATerminal(t *testing.T) {
	const hostile = "\x1b[2J\u202e"
	set := zt.Weighted(www, hostile, 1)
	report := check(t, []resource{destroyed(`old["`+hostile+`"]`, set), created(`new["`+hostile+`"]`, set)}, append(zt.Apex(), set))
	if text := everything(report); report.Script == "" || strings.ContainsAny(text, "\x1b\u202e") {
		t.Errorf("%q", text)
	}
}
