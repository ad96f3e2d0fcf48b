package tfplan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/risk"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/takeover"
	"github.com/r53plan/r53plan/normalize"
)

// The planner normalizes, splits and shortens the values that it quotes, so a secret cannot
// be searched for in its messages. A message that could hold one is dropped whole.

const (
	withheld = "the details are withheld, because values are marked sensitive"
	redacted = "(sensitive)"
)

// secrets says where a plan's sensitive values are. The planner compares a record set with
// the others at its name, so one resource's mark covers them all.
type secrets struct {
	sets, keys map[normalize.Name]bool // the names with any sensitive part, and with a sensitive key
	zones      map[string]bool         // the IDs of the zones that hold any of those, or are sensitive
	zoneIDs    []string                // the IDs that are sensitive
}

func hasSecretSet(c *planjson.Change) bool {
	return slices.ContainsFunc(c.Sides(), provider.HasSecretSet) || c.Exclusive != nil && c.Exclusive.Sensitive
}

// hasSecretKey is true for an aws_route53_records_exclusive with any sensitive part.
func hasSecretKey(c *planjson.Change) bool {
	return slices.ContainsFunc(c.Sides(), provider.HasSecretKey) || c.Exclusive != nil && c.Exclusive.Sensitive
}

func hasSecretZone(c *planjson.Change) bool {
	return slices.ContainsFunc(c.Sides(), provider.HasSecretZone) || c.Exclusive != nil && c.Exclusive.SensitiveZone ||
		c.ZoneAfter != nil && c.ZoneAfter.SensitiveID
}

func hasSecret(c *planjson.Change) bool { return hasSecretSet(c) || hasSecretZone(c) }

func findSecrets(m *model.Model) *secrets {
	s := &secrets{sets: map[normalize.Name]bool{}, keys: map[normalize.Name]bool{}, zones: map[string]bool{}}
	for _, c := range model.Filter(m.Plan.Changes, hasSecret) {
		for _, id := range zoneIDsOf(c) {
			s.zones[id] = true
			if hasSecretZone(c) && !slices.Contains(s.zoneIDs, id) {
				s.zoneIDs = append(s.zoneIDs, id)
			}
		}
		for _, name := range namesOf(m, c) {
			s.sets[name] = s.sets[name] || hasSecretSet(c)
			s.keys[name] = s.keys[name] || hasSecretKey(c)
		}
	}
	delete(s.sets, normalize.Name{})
	delete(s.keys, normalize.Name{})
	return s
}

// namesOf returns the full names of a resource's record sets. An unknown one is zero.
func namesOf(m *model.Model, c *planjson.Change) (names []normalize.Name) {
	if c.Exclusive != nil {
		for _, d := range slices.Concat(c.Exclusive.Before, c.Exclusive.After) {
			names = append(names, model.KeyOf(&d.Set).Name)
		}
	}
	if c.Before != nil && m.ZoneByID(c.Before.ZoneID) != nil {
		names = append(names, model.NameIn(m.ZoneByID(c.Before.ZoneID), c.Before))
	}
	if c.After != nil && m.ZoneAfter(c) != nil {
		names = append(names, model.NameIn(m.ZoneAfter(c), c.After))
	}
	return names
}

func (s *secrets) withoutZoneIDs(text string) string {
	for _, id := range s.zoneIDs {
		text = strings.ReplaceAll(text, id, redacted)
	}
	return text
}

// publish returns a finding without whatever could show a secret.
func (s *secrets) publish(f *risk.Finding, inferences []string, left string) Finding {
	public := Finding{
		Verdict: Verdict(f.Verdict), Harm: Harm(f.Harm), Addresses: notNil(slices.Compact(slices.Sorted(slices.Values(addressesOf(f.Changes))))),
		Key: f.Key, Rule: f.Rule, Cause: f.Cause, Fix: f.Fix, Inferences: inferences, Left: left,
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

func (s *secrets) publishPatch(patch takeover.Patch) Patch {
	return Patch{Zone: patch.Zone, Changes: patch.Changes, Addresses: addressesOf(patch.Sources), Sensitive: s.zones[patch.Zone.ID], secrets: s}
}

// Conceal makes an error of the planner, of package live or of the SDK safe to print. If
// no record in the plan has a sensitive value, it returns err itself. Otherwise it returns
// an error that keeps only the broken rules, or the service's error code.
func (p *Plan) Conceal(err error) error {
	if err == nil || !slices.ContainsFunc(p.source.Changes, hasSecret) {
		return err
	}
	if problems, ok := errors.AsType[changeset.Problems](err); ok {
		var rules []string
		for _, problem := range problems {
			rules = append(rules, string(problem.Rule))
		}
		slices.Sort(rules)
		return fmt.Errorf("the changes are rejected [%s]; %s", strings.Join(slices.Compact(rules), ", "), withheld)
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
