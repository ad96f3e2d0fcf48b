package tfplan_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func sensitive(r resource, attribute string) resource {
	r.edit = func(change object) {
		change["before_sensitive"].(object)[attribute] = true
		change["after_sensitive"].(object)[attribute] = true
	}
	return r
}

func TestSensitiveValuesAreNeverShown(t *testing.T) {
	secretName, secretText := zt.A("hunter2", 1), zt.Plain("www", "TXT", `"hunter2"`)
	for _, c := range []struct {
		why, secret string
		resources   []resource
	}{
		{"in a cause", "hunter2", []resource{sensitive(created("a", zt.Plain("www", "A", "hunter2")), "records")}},
		{"in a fix", "hunter2", []resource{sensitive(created("a", zt.Plain("www", "TXT", strings.Repeat("hunter2", 40))), "records")}},
		{"in the form to write", "hunter2", []resource{sensitive(changed("a", zt.Plain("www", "CNAME", "hunter2"), zt.Plain("www", "CNAME", "hunter2.")), "records")}},
		{"in a patch", "hunter2", []resource{sensitive(destroyed("a", secretText), "records"), created("b", secretText)}},
		{"in an invalid name", "hunter2", []resource{sensitive(created("a", zt.A("hunter2..x", 1)), "name")}},
		{"in a key and an import ID", "hunter2", []resource{destroyed("a", secretName), sensitive(created("b", secretName), "name")}},
		{"as an alias's target", "hunter2", []resource{sensitive(created("a", zt.Alias("www", "A", "hunter2")), "alias")}},
		{"as a sibling's identifier", "hunter2", []resource{sensitive(kept("a", member("hunter2")), "set_identifier"), created("b", www)}},
		{"as a sibling's TTL", "4242", []resource{sensitive(kept("a", zt.TTL(member("a"), 4242)), "ttl"), created("b", member("b"))}},
		{"as the name of a dangling alias", "hunter2", []resource{sensitive(kept("a", zt.Alias("hunter2", "A", "www")), "name"), destroyed("b", www)}},
		{"as the zone's ID", zt.ID, []resource{kept("o", origin), destroyed("a", toOrigin), sensitive(created("b", toOrigin), "zone_id")}},
		{"as the zone ID to use", zt.ID, []resource{
			sensitive(kept("o", origin), "zone_id"), created("b", zt.With(toOrigin, func(s *zt.Set) { s.AliasTarget.HostedZoneId = new("ZOTHER") })),
		}},
	} {
		t.Run(c.why, func(t *testing.T) {
			shown := func() string {
				report := check(t, c.resources, setsBefore(c.resources))
				return everything(report) + fmt.Sprintf("%#v", report.Findings)
			}
			if text := shown(); strings.Contains(text, c.secret) {
				t.Error(text)
			}
			for i := range c.resources {
				c.resources[i].edit = nil
			}
			if text := shown(); !strings.Contains(text, c.secret) {
				t.Errorf("the case does not show the value even if it is not marked:\n%s", text)
			}
		})
	}
}

func TestSensitiveValuesOutsideRecordsAreNeverShown(t *testing.T) {
	block := []object{{"name": "www.example.com", "type": "A", "ttl": 60, "resource_records": []object{{"value": "hunter2"}}}}
	for secret, marks := range map[string]object{"hunter2": {"resource_record_set": true}, zt.ID: {"zone_id": true}} {
		shown := func(marks object) string {
			plan := edited(t, planJSON(t, nil), withOther("aws_route53_records_exclusive", "all", object{
				"actions": []string{"create"}, "after": object{"zone_id": zt.ID, "resource_record_set": block}, "after_sensitive": marks,
			}))
			unread := checked(t, plan, tfplan.Listing{Zone: testZone, Err: errors.New("no access to " + zt.ID)})
			return checked(t, plan, tfplan.Listing{Zone: testZone, Sets: zt.Apex()}).Markdown() + string(encode(t, unread))
		}
		if strings.Contains(shown(marks), secret) || !strings.Contains(shown(nil), secret) {
			t.Errorf("marked:\n%s\nnot marked:\n%s", shown(marks), shown(nil))
		}
	}
}

func TestPatchSaysWhetherItsPlanCanBeShown(t *testing.T) {
	for name, want := range map[string]bool{"risky/sensitive-value": true, "risky/cname-to-alias": false} {
		plan, listings := recorded(t, name)
		report, err := plan.Check(listings)
		must(t, err)
		if got := report.Patches[0].Sensitive; got != want {
			t.Errorf("%s: Sensitive is %t", name, got)
		}
	}
}

func TestConceal(t *testing.T) {
	plan, listings := recorded(t, "risky/sensitive-value")
	_, stale := changeset.Patch(testZone, listings[0].Sets, zt.Deletes(zt.Plain("proof", "TXT", `"other"`)))
	for want, err := range map[string]error{
		"[delete-exact]":     stale,
		"InvalidChangeBatch": fmt.Errorf("batch 1: %w", &types.InvalidChangeBatch{Message: new("hunter2")}),
		"context canceled":   fmt.Errorf("hunter2: %w", context.Canceled),
		"withheld":           errors.New("hunter2"),
	} {
		wantError(t, err, "hunter2")
		concealed := plan.Conceal(err)
		wantError(t, concealed, want)
		if strings.Contains(concealed.Error(), "hunter2") || errors.Unwrap(concealed) != nil {
			t.Error(concealed)
		}
	}
	if plan.Conceal(nil) != nil {
		t.Error("nil became an error")
	}
	open, _ := recorded(t, "risky/cname-to-alias")
	wantError(t, open.Conceal(stale), "hunter2")
}
