package tfplan_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/strictzone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

// tb is what testing's types and rapid's share.
type tb interface {
	Helper()
	Fatal(args ...any)
}

func must(t tb, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// An object is a JSON object.
type object = map[string]any

// A resource is an aws_route53_record in a made-up plan, which has the shape of a real one.
type resource struct {
	name          string // with its index, if it has one
	before, after *zt.Set
	overwrite     bool
	// replace forces a replacement, and createFirst is create_before_destroy.
	replace, createFirst bool
	// These have the names of resources: in the configuration, and in the state.
	refers, dependedOn []string
	// edit changes the JSON of the resource's change.
	edit func(change object)
}

func created(name string, s zt.Set) resource   { return resource{name: name, after: &s} }
func destroyed(name string, s zt.Set) resource { return resource{name: name, before: &s} }
func kept(name string, s zt.Set) resource      { return changed(name, s, s) }

func changed(name string, before, after zt.Set) resource {
	return resource{name: name, before: &before, after: &after}
}

func (r resource) referring(names ...string) resource {
	r.refers = names
	return r
}

func (r resource) overwriting() resource {
	r.overwrite = true
	return r
}

// marking marks attributes in after_unknown, after_sensitive or before_sensitive.
func (r resource) marking(where string, marks object) resource {
	r.edit = func(change object) {
		maps.Copy(change[where].(object), marks)
		for attribute, mark := range marks {
			if where == "after_unknown" && mark == true {
				delete(change["after"].(object), attribute)
			}
		}
	}
	return r
}

func (r resource) unknown(attributes ...string) resource {
	marks := object{}
	for _, attribute := range attributes {
		marks[attribute] = true
	}
	return r.marking("after_unknown", marks)
}

func replaced(name string, s zt.Set) resource {
	return resource{name: name, before: &s, after: &s, replace: true}
}

func (r resource) creatingFirst() resource {
	r.createFirst = true
	return r
}

func (r resource) inZone(id string) resource {
	r.edit = func(change object) {
		for _, side := range []string{"before", "after"} {
			if values := change[side].(object); values != nil {
				values["zone_id"] = id
			}
		}
	}
	return r
}

// edited returns a plan after an edit of its JSON.
func edited(t tb, data []byte, edit func(plan object)) *tfplan.Plan {
	var plan object
	must(t, json.Unmarshal(data, &plan))
	edit(plan)
	return read(t, encode(t, plan))
}

// withOther adds a resource of another type to a plan.
func withOther(kind, name string, change object) func(object) {
	return func(plan object) {
		changes, _ := plan["resource_changes"].([]any)
		plan["resource_changes"] = append(changes, object{"address": kind + "." + name, "mode": "managed", "type": kind, "name": name, "change": change})
	}
}

func addressOf(name string) string { return "aws_route53_record." + name }

func addressesOf(names []string) []string {
	var addresses []string
	for _, name := range names {
		addresses = append(addresses, addressOf(name))
	}
	return addresses
}

func (r resource) actions() []string {
	switch {
	case r.before == nil:
		return []string{"create"}
	case r.after == nil:
		return []string{"delete"}
	case !r.replace && zt.Show(*r.before) == zt.Show(*r.after):
		return []string{"no-op"}
	case !r.replace && *r.before.Name == *r.after.Name:
		return []string{"update"}
	case r.createFirst:
		return []string{"create", "delete"}
	}
	return []string{"delete", "create"}
}

func noBlocks() object {
	return object{
		"alias": []any{}, "cidr_routing_policy": []any{}, "failover_routing_policy": []any{}, "geolocation_routing_policy": []any{},
		"geoproximity_routing_policy": []any{}, "latency_routing_policy": []any{}, "weighted_routing_policy": []any{},
	}
}

func (r resource) values(s *zt.Set) object {
	if s == nil {
		return nil
	}
	name, records := strings.TrimSuffix(*s.Name, "."), rrset.Values(s)
	for i := range records {
		records[i] = strings.Trim(records[i], `"`)
	}
	values := noBlocks()
	maps.Copy(values, object{
		"zone_id": zt.ID, "name": name, "fqdn": name, "id": zt.ID + "_" + name, "type": s.Type, "ttl": s.TTL, "records": records,
		"set_identifier": s.SetIdentifier, "health_check_id": s.HealthCheckId, "allow_overwrite": r.overwrite,
		"multivalue_answer_routing_policy": s.MultiValueAnswer, "timeouts": nil,
	})
	if a := s.AliasTarget; a != nil {
		values["alias"] = []object{{"name": a.DNSName, "zone_id": a.HostedZoneId, "evaluate_target_health": a.EvaluateTargetHealth}}
	}
	if s.Weight != nil {
		values["weighted_routing_policy"] = []object{{"weight": s.Weight}}
	}
	if s.Region != "" {
		values["latency_routing_policy"] = []object{{"region": s.Region}}
	}
	return values
}

func encode(t tb, value any) json.RawMessage {
	data, err := json.Marshal(value)
	must(t, err)
	return data
}

func planJSON(t tb, resources []resource) []byte {
	var changes, planned, state, config []json.RawMessage
	declared := map[string]bool{}
	for _, r := range resources {
		block, _, _ := strings.Cut(r.name, "[")
		entry := func(fields object) json.RawMessage {
			all := object{"address": addressOf(r.name), "mode": "managed", "type": "aws_route53_record", "name": block, "provider_name": "registry.terraform.io/hashicorp/aws"}
			maps.Copy(all, fields)
			return encode(t, all)
		}
		before, after := r.values(r.before), r.values(r.after)
		change := object{
			"actions": r.actions(), "before": before, "after": after,
			"after_unknown": noBlocks(), "before_sensitive": noBlocks(), "after_sensitive": noBlocks(),
		}
		if r.edit != nil {
			r.edit(change)
		}
		changes = append(changes, entry(object{"change": change}))
		if before != nil {
			state = append(state, entry(object{"values": before, "sensitive_values": noBlocks(), "depends_on": addressesOf(r.dependedOn)}))
		}
		if after != nil {
			planned = append(planned, entry(object{"values": after, "sensitive_values": noBlocks()}))
		}
		if after != nil && !declared[block] {
			declared[block] = true
			expressions := object{"name": object{"constant_value": after["name"]}, "alias": []object{{"name": object{"references": addressesOf(r.refers)}}}}
			config = append(config, entry(object{"address": addressOf(block), "expressions": expressions}))
		}
	}
	module := func(resources []json.RawMessage) object { return object{"root_module": object{"resources": resources}} }
	return encode(t, object{
		"format_version": "1.2", "terraform_version": "1.9.8", "resource_changes": changes, "planned_values": module(planned),
		"prior_state": object{"values": module(state)}, "configuration": module(config),
	})
}

var testZone = changeset.Zone{Name: zt.Name, ID: zt.ID}

// setsBefore returns the zone that has the resources' sets and some others.
func setsBefore(resources []resource, others ...zt.Set) []zt.Set {
	sets := slices.Concat(zt.Apex(), others)
	listed := map[normalize.Key]bool{}
	for _, r := range resources {
		if r.before != nil && !listed[zt.Key(*r.before)] {
			listed[zt.Key(*r.before)], sets = true, append(sets, *r.before)
		}
	}
	return sets
}

func read(t tb, data []byte) *tfplan.Plan {
	t.Helper()
	plan, err := tfplan.Read(bytes.NewReader(data))
	must(t, err)
	return plan
}

func check(t tb, resources []resource, sets []zt.Set) *tfplan.Report {
	t.Helper()
	report, err := read(t, planJSON(t, resources)).Check([]tfplan.Listing{{Zone: testZone, Sets: sets}})
	must(t, err)
	return report
}

func wantError(t tb, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatal("want an error with ", part, "; got ", err)
	}
}

// summarize returns each finding's verdict, resources and rule.
func summarize(report *tfplan.Report) string {
	var lines []string
	for _, f := range report.Findings {
		line := f.Verdict.String()
		if f.Harm != 0 {
			line = f.Harm.String()
		}
		line += ": " + strings.ReplaceAll(strings.Join(f.Addresses, " "), addressOf(""), "")
		if f.Rule != "" {
			line += " [" + string(f.Rule) + "]"
		}
		if f.Left != "" {
			line += ", left"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func strictWith(t tb, of changeset.Zone, sets []zt.Set) *strictzone.Zone {
	z := zt.Judge(of.Name, of.ID)
	must(t, z.Seed(sets...))
	return z
}

// apply returns a zone after a patch.
func apply(t tb, patch tfplan.Patch, sets []zt.Set) []zt.Set {
	t.Helper()
	plan, err := changeset.Patch(patch.Zone, sets, patch.Changes)
	must(t, err)
	z := strictWith(t, patch.Zone, sets)
	for _, batch := range plan.Batches() {
		must(t, z.Apply(batch))
	}
	return z.Sets()
}
