package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A wording puts a problem in one line.
type wording func(*changeset.Problem) string

// inFiles words the problems of sets that were read from files.
func inFiles(sets []types.ResourceRecordSet, positions []recordfile.Position) wording {
	place := recordfile.Describe(sets, positions)
	return func(p *changeset.Problem) string { return place(p) + advice(p) }
}

// inNoFile words the other problems.
func inNoFile(p *changeset.Problem) string { return inFiles(nil, nil)(p) }

// advice names the flag that would lift a problem, if there is one that is safe to follow.
func advice(p *changeset.Problem) string {
	switch p.Rule {
	case rule.ApexValues: // most often the old host's, which would take the zone off the air
		return " (Route 53 gave the zone its own, so leave this set out)"
	case rule.SetNoTTL:
		return " (to give a default, use -default-ttl)"
	case rule.LimitZone:
		return " (if the quota is higher, use -max-sets)"
	}
	return allowedBy(p.Allowance)
}

func allowedBy(needed changeset.Allowance) string {
	for _, a := range allowances {
		if needed&a.allowance != 0 {
			return " (to allow this, use -" + a.flag + ")"
		}
	}
	return ""
}

// firstLines returns the first of n lines, and one that counts the rest.
func firstLines(n int, line func(i int) string) []string {
	const most = 50
	var lines []string
	for i := range min(n, most) {
		lines = append(lines, line(i))
	}
	if n > most {
		lines = append(lines, fmt.Sprintf("and %d more", n-most))
	}
	return lines
}

// explain returns a refusal as one error for each line to print, and any other error as it is.
func (word wording) explain(err error) error {
	problems, refused := errors.AsType[changeset.Problems](err)
	if !refused {
		return err
	}
	var errs []error
	if stale, ok := errors.AsType[*live.StaleError](err); ok {
		errs = append(errs, &live.StaleError{Keys: stale.Keys})
	}
	for _, line := range firstLines(len(problems), func(i int) string { return word(problems[i]) }) {
		errs = append(errs, errors.New(line))
	}
	return errors.Join(errs...)
}

func isStale(err error) bool {
	_, stale := errors.AsType[*live.StaleError](err)
	return stale
}

var plainWord = regexp.MustCompile(`^[\w./:@%+=,-]+$`)

// applyFlags returns the flags that apply a saved plan, fit to paste into a POSIX shell.
func applyFlags(zoneID, path string) string {
	if !plainWord.MatchString(path) {
		path = "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return fmt.Sprintf("-zone-id %s -plan %s", zoneID, path)
}
