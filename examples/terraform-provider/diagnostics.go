package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize/rule"
)

// report adds err to diags, unless it is nil, with what to do about it.
func report(diags *diag.Diagnostics, summary string, err error) {
	if err == nil {
		return
	}
	paragraphs := []string{err.Error()}
	for _, p := range problemsOf(err) {
		text := advice(p)
		if text != "" && !slices.Contains(paragraphs, text) {
			paragraphs = append(paragraphs, text)
		}
	}
	diags.AddError(summary, strings.Join(paragraphs, "\n\n"))
}

// advice puts the fix of a problem in Terraform's terms, where the library cannot.
func advice(p *changeset.Problem) string {
	switch {
	case p.Rule == rule.ApexValues:
		return "A wrong apex NS or SOA stops the whole zone from resolving. To write them, set allow_apex_change = true in the provider block."
	case p.Rule == rule.NotOwned && p.Blocked:
		return "If the record set is to be this resource's, import it. If another resource holds it because the items of a count list " +
			"have shifted, use for_each with moved blocks, or put the records in one r53plan_records."
	case p.Blocked && (p.Rule == rule.DanglingAlias || p.Rule == rule.Guardrail):
		return "If this run also repoints the alias, Terraform is waiting for its old target to go first. To reverse that order, " +
			"restore the configuration, give the target lifecycle { create_before_destroy = true }, apply, and make the change again."
	case p.Rule == rule.DeleteExact:
		return "The record set has changed since it was last refreshed. Plan again."
	}
	return ""
}

func warn(diags *diag.Diagnostics, warnings changeset.Problems) {
	for _, w := range warnings {
		diags.AddWarning("Doubtful record set", w.Error())
	}
}

func problemsOf(err error) changeset.Problems {
	problems, _ := errors.AsType[changeset.Problems](err)
	return problems
}

// isOnlyBlocked reports whether another resource's change could lift all of an error.
func isOnlyBlocked(err error) bool {
	problems := problemsOf(err)
	return len(problems) > 0 && !slices.ContainsFunc(problems, func(p *changeset.Problem) bool { return !p.Blocked })
}

func isGone(err error) bool {
	_, gone := errors.AsType[*types.NoSuchHostedZone](err)
	return gone
}
