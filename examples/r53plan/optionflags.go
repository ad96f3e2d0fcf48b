package main

import (
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/normalize"
)

// allowances has all but changeset.ChangedValues, which only previews use.
var allowances = []struct {
	allowance   changeset.Allowance
	flag, usage string
}{
	{changeset.EmptyDesired, "allow-empty", "delete sets although DESIRED is empty"},
	{changeset.MassRemoval, "allow-mass-removal", "remove ten or more names that are over 30% of those managed"},
	{changeset.ApexChange, "allow-apex-change", "write the values of the apex NS and SOA"},
	{changeset.DanglingAlias, "allow-dangling-alias", "remove the target of an alias that stays"},
	{changeset.DualstackRemoval, "allow-dualstack-removal", `drop "dualstack." from an AAAA alias`},
	{changeset.WildcardGap, "allow-wildcard-gap", "spread a branch under a wildcard over several batches"},
	{changeset.Adoption, "adopt", "write the sets in DESIRED even where -ignore matches them"},
}

// advise returns a problem's text, with the flag that would lift it.
func advise(p *changeset.Problem) string {
	for _, a := range allowances {
		if p.Allowance&a.allowance != 0 {
			return p.Error() + " (to allow this, use -" + a.flag + ")"
		}
	}
	switch p.Rule {
	case "set-no-ttl":
		return p.Error() + " (to give a default, use -default-ttl)"
	case "limit-zone":
		return p.Error() + " (if the quota is higher, use -max-sets)"
	}
	return p.Error()
}

// diffFlags collects the flags that become options of changeset.Diff.
type diffFlags struct {
	options []changeset.Option
	tied    []string
	given   []string // the flags' names
}

func (d *diffFlags) define(flags *flag.FlagSet) {
	add := func(name string, option changeset.Option) {
		d.options, d.given = append(d.options, option), append(d.given, name)
	}
	toggle := func(name, usage string, option changeset.Option) {
		// Options cannot be taken back, so a later -name=false blanks this one.
		slot := len(d.options)
		d.options = append(d.options, changeset.Option{})
		flags.BoolFunc(name, usage, func(value string) error {
			on, err := strconv.ParseBool(value)
			if err != nil {
				return errors.New("want true or false")
			}
			if d.options[slot] = (changeset.Option{}); on {
				d.options[slot], d.given = option, append(d.given, name)
			}
			return nil
		})
	}
	textual := func(name, usage string, option func(string) changeset.Option) {
		flags.Func(name, usage, func(value string) error {
			add(name, option(value))
			return nil
		})
	}
	number := func(name, usage string, least int, option func(int) changeset.Option) {
		flags.Func(name, usage, func(value string) error {
			n, err := strconv.Atoi(value)
			if err != nil || n < least {
				return errors.New("want a whole number from " + strconv.Itoa(least))
			}
			add(name, option(n))
			return nil
		})
	}

	for _, a := range allowances {
		toggle(a.flag, a.usage, changeset.Allow(a.allowance))
	}
	toggle("no-delete", "keep the sets that DESIRED lacks", changeset.NoRemovals())
	toggle("upsert", "update by UPSERT, which is not guarded, where that is known to work", changeset.PreferUpsert())
	toggle("skip-invalid", "plan the valid names, leave the others, and exit with status 4", changeset.SkipInvalid())
	textual("comment", "send this `text` with every batch", changeset.Comment)
	textual("ignore", "leave alone the sets that match `pattern[:TYPE,...]`, such as '_*:CNAME'; repeatable", ignore)
	textual("tie", "keep the changes at these comma-separated `names` in one batch; repeatable",
		func(list string) changeset.Option {
			names := strings.Split(list, ",")
			d.tied = append(d.tied, names...)
			return changeset.Tie(names...)
		})
	number("default-ttl", "the TTL, in `seconds`, of sets that have none", 0,
		func(n int) changeset.Option { return changeset.DefaultTTL(int64(n)) })
	number("max-elements", "at most `n` values and aliases in a batch (default 1000)", 1,
		func(n int) changeset.Option { return changeset.Limit(changeset.Limits{Elements: n}) })
	number("max-chars", "at most `n` characters of values in a batch (default 32000)", 1,
		func(n int) changeset.Option { return changeset.Limit(changeset.Limits{Chars: n}) })
	number("max-sets", "the zone's quota is `n` record sets (default 10000)", 1,
		func(n int) changeset.Option { return changeset.Limit(changeset.Limits{Sets: n}) })
}

// checkTies insists on full names in the zone: a mistyped one would silently tie nothing.
func (d *diffFlags) checkTies(zone string) error {
	apex, err := normalize.ParseName(zone)
	for _, s := range d.tied {
		if name, invalid := normalize.ParseName(s); err == nil && (invalid != nil || !name.In(apex)) {
			return fmt.Errorf("-tie: %q is not a full name in %s", s, apex)
		}
	}
	return nil // Diff reports an invalid zone name
}

func ignore(value string) changeset.Option {
	pattern, list, typed := strings.Cut(value, ":")
	var only []types.RRType
	if typed {
		for t := range strings.SplitSeq(list, ",") {
			only = append(only, types.RRType(t))
		}
	}
	return changeset.Ignore(pattern, only...)
}
