package main

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Submit writes an alias's "dualstack." label as the edit gives it, whereas Sync and previews
// keep the zone's. This file gives both resource types one rule: an AAAA alias loses the label
// only when Terraform's plan shows that, and for an A alias both forms are equivalent.

// allowDualstackRemoval has a preview or a Sync write an AAAA alias as Submit does.
func allowDualstackRemoval() changeset.Option { return changeset.Allow(changeset.DualstackRemoval) }

// An ipv6Alias is an AAAA alias's name and target. Other record sets have the zero ipv6Alias.
type ipv6Alias struct {
	name   normalize.Name
	target string
}

func ipv6AliasOf(s types.ResourceRecordSet) ipv6Alias {
	parsed := normalize.Parse(&s)
	if parsed.Key.Type != types.RRTypeAaaa || s.AliasTarget == nil {
		return ipv6Alias{}
	}
	return ipv6Alias{parsed.Key.Name, parsed.Target.String()}
}

func (a ipv6Alias) withDualstack() ipv6Alias { return ipv6Alias{a.name, "dualstack." + a.target} }

func ipv6Aliases(sets []types.ResourceRecordSet) map[ipv6Alias]bool {
	aliases := map[ipv6Alias]bool{}
	for _, s := range sets {
		aliases[ipv6AliasOf(s)] = true
	}
	return aliases
}

// retargeted returns a copy of an alias with another target.
func retargeted(s types.ResourceRecordSet, target string) types.ResourceRecordSet {
	s.AliasTarget = new(*s.AliasTarget)
	s.AliasTarget.DNSName = &target
	return s
}

// withEquivalentTarget returns before with the target of after, if that is equivalent, so that
// Submit finds nothing to write.
func withEquivalentTarget(before, after types.ResourceRecordSet) types.ResourceRecordSet {
	if before.AliasTarget == nil || after.AliasTarget == nil {
		return before
	}
	candidate := retargeted(before, aws.ToString(after.AliasTarget.DNSName))
	if normalize.Equal(candidate, before) {
		return candidate
	}
	return before
}

// keepUnseenDualstack returns desired with each label that the zone has and the state
// lacks, as no plan has shown its removal.
func keepUnseenDualstack(ctx context.Context, zone *live.Zone, held, desired []types.ResourceRecordSet) ([]types.ResourceRecordSet, error) {
	aliases := slices.DeleteFunc(slices.Clone(held), func(s types.ResourceRecordSet) bool { return ipv6AliasOf(s) == ipv6Alias{} })
	if len(aliases) == 0 || len(desired) == 0 {
		return desired, nil
	}
	listed, err := zone.Refresh(ctx, aliases, allowDualstackRemoval())
	if err != nil {
		return nil, err
	}
	inState, inZone := ipv6Aliases(aliases), ipv6Aliases(listed)
	kept := slices.Clone(desired)
	for i, s := range desired {
		labelled := ipv6AliasOf(s).withDualstack()
		if inZone[labelled] && !inState[labelled] {
			kept[i] = retargeted(s, labelled.target)
		}
	}
	return kept, nil
}

// checkDualstack rejects at plan time what Submit would at apply time: an alias that takes
// the place of one with the label, under another key and without it.
func checkDualstack(e edit) changeset.Problems {
	desired := setsOf(e.after...)
	held, wanted := keySet(e.owned), keySet(desired)
	removed := ipv6Aliases(slices.DeleteFunc(slices.Clone(e.owned), func(s types.ResourceRecordSet) bool { return wanted[keyOf(s)] }))
	var problems changeset.Problems
	for i, s := range desired {
		if !held[keyOf(s)] && removed[ipv6AliasOf(s).withDualstack()] {
			problems = append(problems, &changeset.Problem{
				Rule: rule.Dualstack, Key: keyOf(s), Index: i,
				Cause: "the alias replaces one that has 'dualstack.', and dropping that can stop it from resolving over IPv6",
				Fix:   "keep the label, or drop it in an apply of its own",
			})
		}
	}
	return problems
}
