package tfplan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/risk"
	"github.com/r53plan/r53plan/normalize"
)

// The planner respells, splits and cuts the values that it quotes, so a secret cannot be
// searched for in its messages. A message that could hold one is dropped whole.

const withheld = "the details are withheld, because values are marked sensitive"

// secrets says where a plan's sensitive values are. The planner compares a set with the
// others at its name, so one resource's mark covers them all.
type secrets struct {
	sets, keys map[normalize.Name]bool // with any sensitive part; with a sensitive key
	zones      map[string]bool         // that hold any of those, or whose ID is sensitive
	zoneIDs    []string                // that are sensitive
}

func hasSecretSet(c *planjson.Change) bool {
	return slices.ContainsFunc(sides(c), provider.HasSecretSet)
}

func hasSecretKey(c *planjson.Change) bool {
	return slices.ContainsFunc(sides(c), provider.HasSecretKey)
}

func hasSecretZone(c *planjson.Change) bool {
	return slices.ContainsFunc(sides(c), provider.HasSecretZone)
}

func hasSecret(c *planjson.Change) bool { return hasSecretSet(c) || hasSecretZone(c) }

func (p *Plan) findSecrets(listings []risk.Listing) *secrets {
	apexes := map[string]normalize.Name{}
	for _, l := range listings {
		apexes[l.Zone.ID] = l.Apex
	}
	s := &secrets{sets: map[normalize.Name]bool{}, keys: map[normalize.Name]bool{}, zones: map[string]bool{}}
	for _, c := range p.records {
		if !hasSecret(c) {
			continue
		}
		for _, a := range sides(c) {
			id := provider.ZoneID(a)
			s.zones[id] = true
			if hasSecretZone(c) && id != "" && !slices.Contains(s.zoneIDs, id) {
				s.zoneIDs = append(s.zoneIDs, id)
			}
			name, err := normalize.ParseName(provider.FullName(a.Name, apexes[id]))
			if err == nil && a.Unknown.Name == planjson.None {
				s.sets[name] = s.sets[name] || hasSecretSet(c)
				s.keys[name] = s.keys[name] || hasSecretKey(c)
			}
		}
	}
	return s
}

// publish returns a finding without whatever could show a secret.
func (s *secrets) publish(f *risk.Finding) Finding {
	public := Finding{
		Verdict: Verdict(f.Verdict), Harm: Harm(f.Harm), Addresses: slices.Compact(slices.Sorted(slices.Values(addressesOf(f.Changes)))),
		Key: f.Key, Rule: f.Rule, Cause: f.Cause, Fix: f.Fix, Left: f.Left,
	}
	if s.keys[f.Key.Name] || slices.ContainsFunc(f.Changes, hasSecretKey) {
		public.Key = normalize.Key{}
	}
	if f.Quotes && s.mayBeIn(f) {
		public.Cause, public.Fix = withheld, ""
	}
	return public
}

func (s *secrets) mayBeIn(f *risk.Finding) bool {
	return s.sets[f.Key.Name] ||
		slices.ContainsFunc(f.Changes, hasSecretSet) ||
		slices.ContainsFunc(f.Related, func(k normalize.Key) bool { return s.sets[k.Name] }) ||
		slices.ContainsFunc(s.zoneIDs, func(id string) bool { return strings.Contains(f.Cause+f.Fix, id) })
}

func (s *secrets) publishPatch(patch risk.Patch) Patch {
	return Patch{Zone: patch.Zone, Changes: patch.Changes, Addresses: addressesOf(patch.Sources), Sensitive: s.zones[patch.Zone.ID], secrets: s}
}

// Conceal makes an error of the planner, of package live or of the SDK safe to print. If
// no record in the plan has a sensitive value, it returns err itself. Otherwise it returns
// an error that keeps only the broken rules, or the service's error code.
func (p *Plan) Conceal(err error) error {
	if err == nil || !slices.ContainsFunc(p.records, hasSecret) {
		return err
	}
	if problems, ok := errors.AsType[changeset.Problems](err); ok {
		var rules []string
		for _, problem := range problems {
			rules = append(rules, string(problem.Rule))
		}
		slices.Sort(rules)
		return fmt.Errorf("the changes are refused [%s]; %s", strings.Join(slices.Compact(rules), ", "), withheld)
	}
	if reply, ok := errors.AsType[smithy.APIError](err); ok {
		return fmt.Errorf("the service replied %q; %s", reply.ErrorCode(), withheld)
	}
	for _, plain := range []error{context.Canceled, context.DeadlineExceeded} {
		if errors.Is(err, plain) {
			return plain
		}
	}
	return errors.New("a step failed; " + withheld)
}
