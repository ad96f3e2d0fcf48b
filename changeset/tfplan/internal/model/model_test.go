package model

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
)

func load(t *testing.T, name string) *Model {
	t.Helper()
	file, err := os.Open("../../testdata/" + name + "/plan.json")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	plan, err := planjson.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	listing := ListFromState(plan, "Z0000000EXAMPLE", plan.Changes)
	listing.Basis = Listed // these cases have no unmanaged record sets
	return New(plan, []Listing{listing})
}

func TestRequestsAndLinks(t *testing.T) {
	m := load(t, "left/alias-by-fqdn")
	var got []string
	for _, n := range m.Zones[0].Changed {
		r := n.Requests[0]
		line := fmt.Sprintf("%s write=%t known=%t", n.Name, r.IsWrite(), r.IsKnown())
		for _, side := range zone.Sides {
			for _, l := range n.Links[side] {
				line += " " + l.To.Name.String()
			}
		}
		got = append(got, line)
	}
	want := []string{
		"blue.example.com. write=false known=true", "green.example.com. write=true known=true",
		"www.example.com. write=true known=false blue.example.com. green.example.com.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestInferredZones(t *testing.T) {
	for name, want := range map[string][]string{
		"unknown/zones-of-one-name": {"aws_route53_zone.private", "aws_route53_zone.public"},
		"unknown/zone-module":       {"module.lab.aws_route53_zone.this[0]"},
		"unknown/zone-read-late":    {"aws_route53_zone.lab"},
		"left/module-depends-on":    {"Z0000000EXAMPLE"},
	} {
		m := load(t, name)
		var got []string
		for _, c := range Filter(m.Plan.Changes, hasUnknownZone) {
			if z := m.ZoneAfter(c); z.Creator != nil {
				got = append(got, z.Creator.Address)
			} else {
				got = append(got, z.Zone.ID)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestFindApex(t *testing.T) {
	for _, c := range []struct{ name, fqdn, want string }{
		{"www", "www.lab.example.com", "lab.example.com. false"},
		{"", "lab.example.com", "lab.example.com. false"},
		{"*", "*.lab.example.com", "lab.example.com. false"},
		{"www.lab.example.com", "www.lab.example.com", "example.com. true"},
		{"www", "", "zone.invalid. true"},
	} {
		record := &planjson.Change{Before: &planjson.Attributes{ZoneID: "Z", Name: c.name, FQDN: c.fqdn, Type: "A"}}
		if got := fmt.Sprint(findApex("Z", []*planjson.Change{record})); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
