package route53test

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"
)

// SetGuardrails turns on the named optional guardrails of a zone and turns off
// the others. The zone moves to the ADVANCED tier if one of them needs that.
// They judge the zone as a whole batch would leave it, and take every record
// to receive queries.
func (s *Server) SetGuardrails(zoneID string, names ...types.ChangeGuardrailName) error {
	return s.withZone(zoneID, func(z *zone) smithy.APIError {
		for _, name := range names {
			if err := checkGuardrail(name); err != nil {
				return err
			}
		}
		z.Guardrails = slices.Clone(names)
		if slices.ContainsFunc(names, needsAdvancedTier) {
			z.tier = types.HostedZoneTierAdvanced
		}
		return nil
	})
}

func checkGuardrail(name types.ChangeGuardrailName) smithy.APIError {
	if !slices.Contains(name.Values(), name) {
		return invalidInput(fmt.Sprintf("There is no guardrail %q", name))
	}
	return nil
}

func needsAdvancedTier(name types.ChangeGuardrailName) bool {
	return name == types.ChangeGuardrailNameAliasTargetCheck ||
		name == types.ChangeGuardrailNameActiveRecordCheck ||
		name == types.ChangeGuardrailNameActiveDelegationCheck
}

func (z *zone) alwaysHas(name types.ChangeGuardrailName) bool {
	return name == types.ChangeGuardrailNameNsFormatCheck ||
		name == types.ChangeGuardrailNameNsDelegationAuthorityCheck && !z.Private
}

func (z *zone) guardrails() []types.ChangeGuardrail {
	var all []types.ChangeGuardrail
	for _, name := range types.ChangeGuardrailName("").Values() {
		status := types.ChangeGuardrailStatusDisabled
		if z.alwaysHas(name) || slices.Contains(z.Guardrails, name) {
			status = types.ChangeGuardrailStatusEnabled
		}
		all = append(all, types.ChangeGuardrail{Name: name, Status: status})
	}
	return all
}

// guardrailsAfter returns the guardrails that a request's entries would leave on.
func (z *zone) guardrailsAfter(entries []types.ChangeGuardrail) ([]types.ChangeGuardrailName, smithy.APIError) {
	names := slices.Clone(z.Guardrails)
	for _, entry := range entries {
		if err := checkGuardrail(entry.Name); err != nil {
			return nil, err
		}
		names = slices.DeleteFunc(names, func(name types.ChangeGuardrailName) bool { return name == entry.Name })
		enable := entry.Status == types.ChangeGuardrailStatusEnabled
		switch {
		case !enable && z.alwaysHas(entry.Name):
			return nil, invalidInput("The guardrail " + string(entry.Name) + " cannot be turned off")
		case enable && needsAdvancedTier(entry.Name) && z.tier != types.HostedZoneTierAdvanced:
			return nil, invalidInput("The guardrail " + string(entry.Name) + " needs the ADVANCED tier")
		case enable:
			names = append(names, entry.Name)
		}
	}
	return names, nil
}

func (s *Server) updateFeatures(c *call) (reply, smithy.APIError) {
	in, z := c.body, c.zone
	guardrails, err := z.guardrailsAfter(in.ChangeGuardrails)
	switch {
	case err != nil:
		return reply{}, err
	case in.EnableAcceleratedRecovery != nil && z.Private:
		return reply{}, invalidInput("Accelerated recovery is only for public hosted zones")
	case in.EnablePublicDNSFallback != nil && !z.Private:
		return reply{}, invalidInput("Public DNS fallback is only for private hosted zones")
	case in.DryRun:
		return reply{}, nil
	}
	z.Guardrails = guardrails
	z.acceleratedRecovery = switched(z.acceleratedRecovery, in.EnableAcceleratedRecovery)
	z.publicDNSFallback = switched(z.publicDNSFallback, in.EnablePublicDNSFallback)
	return reply{}, nil
}

// switched returns a feature's status after a request that may turn it on or off.
func switched[Status ~string](status Status, enable *bool) Status {
	switch {
	case enable == nil:
		return status
	case *enable:
		return "ENABLED"
	default:
		return "DISABLED"
	}
}
