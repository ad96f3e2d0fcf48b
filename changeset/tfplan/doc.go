// Package tfplan checks the aws_route53_record changes in a Terraform or OpenTofu plan,
// and takes over those that terraform-provider-aws cannot make safely.
//
// The provider sends one resource at a time. So a change that is valid as a whole, such
// as from a weighted group to a simple record, can fail half way, lose a record or leave
// a name without an answer. [Read] takes the output of "terraform show -json", and
// [Plan.Check] gives a [Verdict] on each resource that is not ordinary. For the names at
// risk, its [Report] has the changes to send through [changeset.Patch], and the script
// that then brings Terraform's state into line.
//
// A plan holds secrets. Only the values of record resources are kept, and one that is
// marked sensitive is in no error, [Finding], text or script.
//
// The package reaches no network and never touches a state. docs/terraform.md has the
// whole route, and its limits.
package tfplan
