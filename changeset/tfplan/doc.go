// Package tfplan checks the Route 53 changes in a Terraform or OpenTofu plan. Most programs
// need [Read], which takes the output of "terraform show -json", and [Plan.Check]:
//
//	plan, err := tfplan.Read(file)
//	…
//	report, err := plan.Check(nil) // from the plan's own state, with no credentials
//	…
//	fmt.Print(report)
//	if report.Verdict() >= tfplan.AtRisk {
//		os.Exit(1)
//	}
//
// terraform-provider-aws sends one resource at a time. So a change that is valid as a whole,
// such as from weighted record sets to a simple one, can fail half way, lose a record or
// stop a name from resolving for a while. The [Report] has a [Finding] for each such change,
// and for each that could not be judged.
//
//   - To see the record sets that Terraform does not manage too, read each of [Plan.ZoneIDs]
//     and pass it to Check as a [Listing].
//   - To check one account's zones at a time, use [Plan.Only].
//   - To avoid a risk, try [Report.Moves] and [Report.Targets] first. Otherwise send
//     [Report.Patches] through [changeset.Patch] or package live, and then run [Report.Script].
//
// A plan holds secrets. A value that is marked sensitive is in no error, finding, text or
// script of this package. Pass other packages' errors through [Plan.Conceal].
//
// The package reaches no network and never touches a state. docs/terraform.md describes
// the whole procedure, and its limits.
package tfplan
