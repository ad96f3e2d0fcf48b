package tfplan_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func checked(t tb, plan *tfplan.Plan, listings ...tfplan.Listing) *tfplan.Report {
	t.Helper()
	report, err := plan.Check(listings)
	must(t, err)
	return report
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func TestWhatIsNotJudgedComesFirstAndIsListed(t *testing.T) {
	text := check(t, []resource{created("a", www).unknown("records"), created("b", origin).unknown("name", "zone_id"), created("c", spf)}, zt.Apex()).String()
	if !strings.HasPrefix(text, "2 not judged.") || strings.Contains(text, "No risk found") {
		t.Error(text)
	}
	wantText(t, text, "record.a\n    not known until the apply: values\n", "record.b\n    not known until the apply: zone, name\n")
}

func TestAPlanMadeWithTargetSaysSo(t *testing.T) {
	for why, c := range map[string]struct {
		leftOut resource
		want    string
	}{
		"a resource in the state": {kept("other", origin), ""},
		"a new resource":          {created("other", origin), ""},
		"whose record set counts": {kept("other", www), "loss: old other"},
	} {
		resources := []resource{c.leftOut, destroyed("old", www), created("new", spf)}
		plan := edited(t, planJSON(t, resources), func(plan object) { plan["resource_changes"] = plan["resource_changes"].([]any)[1:] })
		report := checked(t, plan, tfplan.Listing{Zone: testZone, Sets: setsBefore(resources)})
		if text := report.String(); !strings.Contains(text, "-target") || strings.Contains(text, "No risk found") || summarize(report) != c.want {
			t.Errorf("%s: %s", why, text)
		}
	}
}

func TestAZoneThatCannotBeReadStopsNothingElse(t *testing.T) {
	plan, listings := recorded(t, "risky/two-zones")
	report := checked(t, plan, listings[0], tfplan.Listing{Zone: changeset.Zone{ID: listings[1].Zone.ID}, Err: errors.New("access denied")})
	wantText(t, report.String(), "2 at risk", listings[1].Zone.ID+": access denied", "left to Terraform: its zone was not read")
	if len(report.Patches) != 1 || report.Patches[0].Zone.ID != zt.ID {
		t.Error(report.Patches)
	}

	report = checked(t, plan.Only("/hostedzone/"+zt.ID), listings[0])
	wantText(t, report.String(), "1 at risk", "its zone was left out")
	if report.Left() || report.Unread != nil {
		t.Error(report)
	}
}

func TestJudgingFromTheState(t *testing.T) {
	named := func(name string, s zt.Set) zt.Set { return zt.With(s, func(s *zt.Set) { s.Name = &name }) }
	for _, c := range []struct {
		why       string
		resources []resource
		want      string
	}{
		{"allow_overwrite may replace anything", []resource{created("a", proof).overwriting()}, "not judged: a"},
		{
			"an alias's target may be unmanaged", []resource{created("a", toOrigin), created("b", zt.Alias("www", "AAAA", "origin"))},
			"not judged: a [alias-target-exists]; not judged: b [alias-target-exists]",
		},
		{"so may a CNAME's", []resource{created("a", zt.CNAME("www", "origin"))}, ""},
		{"but not one that the plan destroys", []resource{kept("a", toOrigin), destroyed("b", origin)}, "gap: b [safe-dangling-alias], left"},
		{"a relative name may look like a zone's", []resource{created("a", named("api.dev", cname))}, "not judged: a [cname-apex]"},
		{"a subdomain's own NS is no delegation", []resource{kept("ns", zt.Plain("lab", "NS", "ns.example.net")), kept("a", zt.A("a.lab", 1)), created("b", zt.A("b.lab", 1))}, ""},
		{"a relative name may be the short form of a destroyed one", []resource{destroyed("a", zt.A("api.lab", 1)), created("b", named("api", www))}, "loss: a b, left"},
		{"but not if the zone has names above that", []resource{kept("c", www), destroyed("a", zt.A("api.lab", 1)), created("b", named("api", www))}, "not judged: b"},
		{"a lone NS is", []resource{replaced("ns", zt.Plain("lab", "NS", "ns.example.net"))}, "gap: ns, left"},
	} {
		if report := checked(t, read(t, planJSON(t, c.resources))); summarize(report) != c.want {
			t.Errorf("%s: want %q, got %v", c.why, c.want, report)
		}
	}
}

func TestTheZonesRoutingIsBelievedOverAStaleBlock(t *testing.T) {
	stale := func(r resource) resource {
		r.edit = func(change object) { change["before"].(object)["weighted_routing_policy"] = []object{{"weight": 1}} }
		r.replace = false
		return r
	}
	east, west := zt.Latency(www, "east", "us-east-1"), zt.Latency(www, "west", "us-west-1")
	moved := func(s zt.Set) zt.Set {
		return zt.With(s, func(s *zt.Set) { s.ResourceRecords = zt.Records("192.0.2.9") })
	}
	resources := []resource{stale(changed("east", east, moved(east))), stale(changed("west", west, moved(west)))}
	if report := check(t, resources, setsBefore(resources)); report.Verdict() != tfplan.Ordinary {
		t.Error(report)
	}
	if report := checked(t, read(t, planJSON(t, resources))); report.Verdict() != tfplan.Ordinary {
		t.Error(report)
	}

	resources = []resource{stale(destroyed("east", east)), stale(destroyed("west", west)), stale(destroyed("old", origin)), created("new", origin), created("simple", www)}
	sets := setsBefore(resources)
	if diff := zt.Differences(apply(t, check(t, resources, sets).Patches[0], sets), append(zt.Apex(), www, origin)); diff != nil {
		t.Error(diff)
	}
}

func TestWholeZoneResources(t *testing.T) {
	exclusive := func(action string, before []object, after any, unknown any) func(object) {
		side := func(sets any) object { return object{"zone_id": zt.ID, "resource_record_set": sets} }
		return withOther("aws_route53_records_exclusive", "all", object{
			"actions": []string{action}, "before": side(before), "after": side(after), "after_unknown": object{"resource_record_set": unknown},
		})
	}
	block := func(name, kind, value string) []object {
		return []object{{"name": zt.Full(name), "type": kind, "ttl": 60, "resource_records": []object{{"value": value}}}}
	}
	wwwBlock, originBlock := block("www", "A", "192.0.2.1"), block("origin", "A", "192.0.2.1")
	destroyedZone := func(force bool) func(object) {
		return withOther("aws_route53_zone", "main", object{"actions": []string{"delete"}, "before": object{"zone_id": zt.ID, "name": zt.Name, "force_destroy": force}})
	}
	replacedZone := func(after object) func(object) {
		return withOther("aws_route53_zone", "main", object{"actions": []string{"delete", "create"}, "before": object{"zone_id": zt.ID, "name": zt.Name}, "after": after})
	}
	const all, zone = "aws_route53_records_exclusive.all", "aws_route53_zone.main"
	for _, c := range []struct {
		why           string
		other         func(object)
		resources     []resource
		unmanaged     []zt.Set
		want, offline string
	}{
		{"it lists all", exclusive("create", nil, wwwBlock, nil), nil, []zt.Set{www}, "", "not judged: " + all},
		{"it omits one", exclusive("create", nil, wwwBlock, nil), nil, []zt.Set{www, origin}, "loss: " + all + ", left", "not judged: " + all},
		{"it drops a value", exclusive("create", nil, block("@", "TXT", `"proof"`), nil), nil, []zt.Set{spf}, "loss: " + all + ", left", "not judged: " + all},
		{"its list is unknown", exclusive("create", nil, nil, true), nil, []zt.Set{www}, "loss: " + all + ", left", "not judged: " + all},
		{"an update shows what it removes", exclusive("update", slices.Concat(wwwBlock, originBlock), wwwBlock, nil), nil, []zt.Set{www, origin}, "", "not judged: " + all},
		{"it is invalid", exclusive("create", nil, block("www", "A", "192.0.2"), nil), nil, nil, "rejected: " + all + " [type-a]", "not judged: " + all},
		{"a record that it takes over is destroyed", exclusive("create", nil, wwwBlock, nil), []resource{destroyed("www", www)}, nil, "loss: www " + all + ", left", "loss: www " + all + ", left"},
		{"it lacks a new record", exclusive("no-op", wwwBlock, wwwBlock, nil), []resource{created("origin", origin)}, []zt.Set{www}, "loss: origin " + all + ", left", "loss: origin " + all + ", left"},
		{"a zone goes with its records", destroyedZone(true), []resource{destroyed("www", www)}, nil, "", "not judged: " + zone},
		{"force_destroy takes others", destroyedZone(true), []resource{destroyed("www", www)}, []zt.Set{origin}, "loss: " + zone + ", left", "not judged: " + zone},
		{"a zone is created again", replacedZone(object{"name": zt.Name}), nil, nil, "loss: " + zone + ", left", "loss: " + zone + ", left"},
		{"even as a private one", replacedZone(object{"name": zt.Name, "vpc": []object{{}}}), nil, nil, "loss: " + zone + ", left", "loss: " + zone + ", left"},
		{"or may be", replacedZone(object{}), nil, nil, "loss: " + zone + ", left", "loss: " + zone + ", left"},
		{"a zone gets another name", replacedZone(object{"name": "example.org"}), nil, nil, "", "not judged: " + zone},
		{"without force_destroy, other record sets fail the apply", destroyedZone(false), nil, []zt.Set{origin}, "failure: " + zone + ", left", "not judged: " + zone},
	} {
		t.Run(c.why, func(t *testing.T) {
			plan := edited(t, planJSON(t, c.resources), c.other)
			if report := checked(t, plan, tfplan.Listing{Zone: testZone, Sets: setsBefore(c.resources, c.unmanaged...)}); summarize(report) != c.want {
				t.Errorf("want %q, got %v", c.want, report)
			}
			if report := checked(t, plan); summarize(report) != c.offline {
				t.Errorf("offline, want %q, got %v", c.offline, report)
			}
		})
	}
}

func TestTwoExclusivesInOneZoneAreAtRisk(t *testing.T) {
	plan := edited(t, planJSON(t, nil), func(plan object) {
		for _, name := range []string{"a", "b"} {
			sets := []object{{"name": zt.Full(name), "type": "A", "ttl": 60, "resource_records": []object{{"value": "192.0.2.1"}}}}
			withOther("aws_route53_records_exclusive", name, object{"actions": []string{"create"}, "after": object{"zone_id": zt.ID, "resource_record_set": sets}})(plan)
		}
	})
	if report := checked(t, plan, tfplan.Listing{Zone: testZone, Sets: zt.Apex()}); report.Verdict() != tfplan.AtRisk {
		t.Error(report)
	}
}

func TestRecordsInANewZone(t *testing.T) {
	for _, c := range []struct {
		why       string
		resources []resource
		reference string // of each zone_id
		want      string
	}{
		{"they are judged in full", []resource{created("a", spf)}, "aws_route53_zone.new.zone_id", ""},
		{"one overwrites another", []resource{created("a", spf).overwriting(), created("b", proof).overwriting()}, "aws_route53_zone.new.zone_id", "loss: a b [key-twice], left"},
		{"a local value may hold another resource's zone ID", []resource{created("a", spf)}, "local.zone_id", "not judged: a"},
	} {
		for i, r := range c.resources {
			c.resources[i] = r.unknown("zone_id")
		}
		plan := edited(t, planJSON(t, c.resources), func(plan object) {
			withOther("aws_route53_zone", "new", object{"actions": []string{"create"}, "after": object{"name": zt.Name}})(plan)
			withOther("terraform_data", "other", object{"actions": []string{"create"}})(plan)
			plan["relevant_attributes"] = []object{{"resource": "aws_route53_zone.new"}, {"resource": "terraform_data.other"}}
			for _, block := range plan["configuration"].(object)["root_module"].(object)["resources"].([]any) {
				block.(object)["expressions"].(object)["zone_id"] = object{"references": []string{c.reference}}
			}
		})
		if report := checked(t, plan); summarize(report) != c.want {
			t.Errorf("%s: want %q, got %v", c.why, c.want, report)
		}
	}
}

func TestAResourceWithNoInstancesIsNoSignOfTarget(t *testing.T) {
	plan := edited(t, planJSON(t, []resource{created("none", www), created("new", origin)}), func(plan object) {
		plan["resource_changes"] = plan["resource_changes"].([]any)[1:]
		none := plan["configuration"].(object)["root_module"].(object)["resources"].([]any)[0]
		none.(object)["expressions"] = object{"name": object{"references": []string{"each.key"}}} // for_each = toset([]) is not shown
	})
	if report := checked(t, plan); report.Incomplete {
		t.Error(report)
	}
}

func TestACertificateForOtherDomainsReplacesNoValidationRecord(t *testing.T) {
	resources := []resource{destroyed("old", validation), created("new", validation).overwriting().unknown("name", "records")}
	for domain, want := range map[string]tfplan.Verdict{"*.example.com": tfplan.AtRisk, "shop.example.com": tfplan.Unjudged} {
		resources[1].refers = []string{"certificate"}
		data := strings.ReplaceAll(string(planJSON(t, resources)), addressOf("certificate"), "aws_acm_certificate.site")
		plan := edited(t, []byte(data), withOther("aws_acm_certificate", "site", object{"actions": []string{"create"}, "after": object{"domain_name": domain}}))
		if report := checked(t, plan); report.Verdict() != want {
			t.Errorf("%s: %v", domain, report)
		}
	}
}

func TestAChildZoneIsSentBeforeItsDelegation(t *testing.T) {
	host := zt.A("host.lab", 1)
	resources := []resource{destroyed("old", host), created("ns", zt.Plain("lab", "NS", "ns.example.net")), created("new", host).inZone("ZCHILD")}
	report := checked(t, read(t, planJSON(t, resources)),
		tfplan.Listing{Zone: testZone, Sets: setsBefore(resources)}, tfplan.Listing{Zone: changeset.Zone{ID: "ZCHILD", Name: "lab.example.com"}})
	if len(report.Patches) != 2 || report.Patches[0].Zone.ID != "ZCHILD" {
		t.Error(everything(report))
	}
}

func TestJSON(t *testing.T) {
	resources := []resource{destroyed("old", www), created("new", www).unknown("zone_id")}
	var got, want object
	must(t, json.Unmarshal(encode(t, checked(t, read(t, planJSON(t, resources)))), &got))
	finding := got["findings"].([]any)[0].(object)
	for _, prose := range []string{"cause", "inferences", "left"} {
		finding[prose] = finding[prose] != nil
	}
	must(t, json.Unmarshal([]byte(`{
		"verdict": "at-risk", "allJudged": false, "changed": 2, "incomplete": false, "unreadZones": [{"id": "Z0000000EXAMPLE"}],
		"findings": [{
			"verdict": "at-risk", "harm": "loss", "addresses": ["aws_route53_record.new", "aws_route53_record.old"],
			"key": {"name": "www.example.com.", "type": "A"}, "cause": true, "inferences": true, "left": true
		}],
		"moves": [{"from": "aws_route53_record.old", "to": "aws_route53_record.new"}], "targets": []
	}`), &want))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestMarkdownKeepsThePlansTextInCodeBlocks(t *testing.T) {
	resources := []resource{destroyed("old", www), created("new[\"```<b>\"]", www)}
	page := check(t, resources, setsBefore(resources)).Markdown()
	wantText(t, page, "Findings: 1 at risk.\n", "\n````\nAt risk of loss", "\n````hcl\nmoved {\n")
}
