package provider

import (
	"go/version"
	"regexp"
	"slices"

	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
)

var minorVersion = regexp.MustCompile(`^\d+\.\d+`)

// TerraformBefore reports whether a plan was made by a release older than a given one, such as "1.5".
func TerraformBefore(plan *planjson.Plan, release string) bool {
	made := minorVersion.FindString(plan.Version)
	return made != "" && version.Compare("go"+made, "go"+release) < 0
}

// TooOld returns why nothing can be sent for a plan of an old Terraform or provider, or "".
func TooOld(plan *planjson.Plan) string {
	// A plan does not give the provider's version, but its records have every attribute
	// of the schema. Old providers hide "dualstack." from the plan, so a patch would drop it.
	isRecent := func(a *planjson.Attributes) bool {
		return a.Geoproximity != nil || a.Unknown.Geoproximity != planjson.None
	}
	switch {
	case TerraformBefore(plan, "1.5"):
		return "the plan is from a Terraform older than 1.5, which has no import blocks; upgrade it, and plan again"
	case !slices.ContainsFunc(plan.Changes, func(c *planjson.Change) bool { return slices.ContainsFunc(c.Sides(), isRecent) }):
		return "the plan is from a terraform-provider-aws older than 5.37, whose plans may not show a record as it is; upgrade it, and plan again"
	}
	return ""
}
