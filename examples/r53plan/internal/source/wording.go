package source

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize/rule"
)

// AllowanceFlags has a flag for every allowance but [changeset.ChangedValues], which only
// previews use.
var AllowanceFlags = []struct {
	Allowance   changeset.Allowance
	Name, Usage string
}{
	{changeset.EmptyDesired, "allow-empty", "delete record sets although DESIRED is empty"},
	{changeset.MassRemoval, "allow-mass-removal", "remove a large share of the zone"},
	{changeset.ApexChange, "allow-apex-change", "write the values of the apex NS and SOA; another DNS host's values break the zone"},
	{changeset.DanglingAlias, "allow-dangling-alias", "remove the target of an alias that stays"},
	{changeset.DualstackRemoval, "allow-dualstack-removal", `drop "dualstack." from an AAAA alias`},
	{changeset.WildcardGap, "allow-wildcard-gap", "change names under a wildcard in several batches, though some do not resolve meanwhile"},
	{changeset.Adoption, "adopt", "write the record sets that are asked for even if -ignore matches them"},
}

// A Wording puts a problem in one line, with its place in a file and the flag that would help.
type Wording func(*changeset.Problem) string

// inFiles words the problems of record sets that were read from files.
func inFiles(sets []types.ResourceRecordSet, positions []recordfile.Position) Wording {
	withPlace := recordfile.Describe(sets, positions)
	return func(p *changeset.Problem) string { return withPlace(p) + advice(p) }
}

// inDesired words the problems of files that say what a zone should hold.
func inDesired(file *recordfile.File) Wording {
	wording := inFiles(file.Sets, file.Positions)
	return func(p *changeset.Problem) string {
		if p.Rule == rule.ACMValidation || p.Rule == rule.OwnerMark {
			return wording(p) + " (to spare such records where the files lack them, use -keep-others)"
		}
		return wording(p)
	}
}

// InNoFile words the problems of a saved plan or a live zone.
func InNoFile(p *changeset.Problem) string { return inFiles(nil, nil)(p) }

// onCommandLine words the problems of add and remove. A name server that was typed is not
// left over from a migration, so the flag that allows it is named.
func onCommandLine(p *changeset.Problem) string {
	if p.Rule == rule.ApexValues {
		return recordfile.Describe(nil, nil)(p) + allowedBy(p.Allowance)
	}
	return InNoFile(p)
}

// advice names the flag that would resolve a problem, if there is one that is safe to use.
func advice(p *changeset.Problem) string {
	switch p.Rule {
	case rule.ApexValues: // These are most often the old DNS host's, which would break the zone.
		return " (Route 53 gave the zone its own, so leave this record set out)"
	case rule.SetNoTTL:
		return " (to give a default, use -default-ttl)"
	case rule.NoRemovals:
		if p.Key.Type == types.RRTypeTxt {
			return " (to keep the other values, use r53plan add; to replace them, use -only in place of -no-delete)"
		}
	case rule.LimitZone:
		return " (if the quota is higher, use -max-sets)"
	}
	return allowedBy(p.Allowance)
}

func allowedBy(needed changeset.Allowance) string {
	for _, flag := range AllowanceFlags {
		if needed&flag.Allowance != 0 {
			return " (to allow this, use -" + flag.Name + ")"
		}
	}
	return ""
}

// Lines words the first 50 problems, and counts the rest in a last line.
func (w Wording) Lines(problems changeset.Problems) []string {
	const most = 50
	var lines []string
	for _, p := range problems[:min(len(problems), most)] {
		lines = append(lines, w(p))
	}
	if len(problems) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(problems)-most))
	}
	return lines
}

// Explain turns [changeset.Problems] into a joined error with a part for each line to print.
// It returns any other error as it is.
func (w Wording) Explain(err error) error {
	problems, rejected := errors.AsType[changeset.Problems](err)
	if !rejected {
		return err
	}
	var errs []error
	if stale, ok := errors.AsType[*live.StaleError](err); ok {
		keysAlone := live.StaleError{Keys: stale.Keys}
		errs = append(errs, errors.New(keysAlone.Error()))
	}
	for _, line := range w.Lines(problems) {
		errs = append(errs, errors.New(line))
	}
	return errors.Join(errs...)
}

// ErrorLines returns a line for each error that err joins, each with the context that the join
// was wrapped in. A line break within one error may be a user's text, and starts no new line.
func ErrorLines(err error) []string {
	if err == nil {
		return nil
	}
	message := err.Error()
	if !strings.Contains(message, "\n") {
		return []string{message}
	}
	var lines []string
	switch outer := err.(type) { //nolint:errorlint // Each level is visited in turn.
	case interface{ Unwrap() []error }:
		for _, part := range outer.Unwrap() {
			lines = append(lines, ErrorLines(part)...)
		}
	case interface{ Unwrap() error }:
		if before, after, found := strings.Cut(message, fmt.Sprint(outer.Unwrap())); found {
			for _, line := range ErrorLines(outer.Unwrap()) {
				lines = append(lines, before+line+after)
			}
		}
	}
	if lines == nil {
		return []string{message}
	}
	return lines
}

// Block returns lines as a paragraph that is safe to print, or "" if there are none.
func Block(lines []string, format changeset.Format) string {
	var block strings.Builder
	for _, line := range lines {
		block.WriteString(text.Escape(line) + "\n")
	}
	switch {
	case len(lines) == 0:
		return ""
	case format == changeset.Markdown:
		return "\n" + text.CodeBlock("", block.String())
	}
	return "\n" + block.String()
}
