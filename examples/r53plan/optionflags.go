package main

import (
	"errors"
	"flag"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
)

// allowances has all but changeset.ChangedValues, which only previews use.
var allowances = []struct {
	allowance   changeset.Allowance
	flag, usage string
}{
	{changeset.EmptyDesired, "allow-empty", "delete sets although DESIRED is empty"},
	{changeset.MassRemoval, "allow-mass-removal", "remove a large share of the zone"},
	{changeset.ApexChange, "allow-apex-change", "write the values of the apex NS and SOA; another host's take the zone off the air"},
	{changeset.DanglingAlias, "allow-dangling-alias", "remove the target of an alias that stays"},
	{changeset.DualstackRemoval, "allow-dualstack-removal", `drop "dualstack." from an AAAA alias`},
	{changeset.WildcardGap, "allow-wildcard-gap", "spread a branch under a wildcard over several batches"},
	{changeset.Adoption, "adopt", "write the sets that are asked for even where -ignore or -only would spare them"},
}

// optionFlags are the flags that were given and become options of the planner, in order.
type optionFlags []optionFlag

type optionFlag struct {
	name   string
	option changeset.Option
}

func (o optionFlags) has(name string) bool {
	return slices.ContainsFunc(o, func(f optionFlag) bool { return f.name == name })
}

func (o optionFlags) values() []changeset.Option {
	var options []changeset.Option
	for _, f := range o {
		options = append(options, f.option)
	}
	return options
}

// defineForAnyChange defines those that also suit the change of one value.
func (o *optionFlags) defineForAnyChange(flags *flag.FlagSet) {
	for _, a := range allowances {
		o.toggle(flags, a.flag, a.usage, changeset.Allow(a.allowance))
	}
	o.toggle(flags, "upsert", "update by UPSERT, which is not guarded, where that is known to work", changeset.PreferUpsert())
	o.text(flags, "comment", "send this `text` with every batch", changeset.Comment)
}

func (o *optionFlags) defineForFiles(flags *flag.FlagSet) {
	o.defineForAnyChange(flags)
	o.toggle(flags, "no-delete", "keep the sets that DESIRED lacks; a set that it has is still replaced", changeset.NoRemovals())
	o.toggle(flags, "skip-invalid", "plan the valid names, leave the others, and exit with status 4", changeset.SkipInvalid())
	o.text(flags, "ignore", "leave alone the sets that match `pattern[:TYPE,...]`, such as '_*:CNAME'; repeatable", withTypes(changeset.Ignore))
	o.text(flags, "only", "change only the sets that match `pattern[:TYPE,...]`, such as '*.dev'; repeatable", withTypes(changeset.Only))
	o.text(flags, "tie", "keep the changes at these comma-separated `names` in one batch; repeatable",
		func(list string) changeset.Option { return changeset.Tie(strings.Split(list, ",")...) })
	o.number(flags, "default-ttl", "the TTL, in `seconds`, of sets that have none", 0,
		func(n int) changeset.Option { return changeset.DefaultTTL(int64(n)) })
	o.number(flags, "max-elements", "at most `n` values and aliases in a batch (default 1000)", 1,
		func(n int) changeset.Option { return changeset.Limit(changeset.Limits{Elements: n}) })
	o.number(flags, "max-chars", "at most `n` characters of values in a batch (default 32000)", 1,
		func(n int) changeset.Option { return changeset.Limit(changeset.Limits{Chars: n}) })
	o.number(flags, "max-sets", "the zone's quota is `n` record sets (default 10000)", 1,
		func(n int) changeset.Option { return changeset.Limit(changeset.Limits{Sets: n}) })
}

func (o *optionFlags) toggle(flags *flag.FlagSet, name, usage string, option changeset.Option) {
	flags.BoolFunc(name, usage, func(value string) error {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return errors.New("want true or false")
		}
		*o = slices.DeleteFunc(*o, func(f optionFlag) bool { return f.name == name })
		if on {
			*o = append(*o, optionFlag{name, option})
		}
		return nil
	})
}

func (o *optionFlags) text(flags *flag.FlagSet, name, usage string, option func(string) changeset.Option) {
	flags.Func(name, usage, func(value string) error {
		*o = append(*o, optionFlag{name, option(value)})
		return nil
	})
}

func (o *optionFlags) number(flags *flag.FlagSet, name, usage string, least int, option func(int) changeset.Option) {
	flags.Func(name, usage, func(value string) error {
		n, err := wholeNumber(value, least)
		*o = append(*o, optionFlag{name, option(n)})
		return err
	})
}

func wholeNumber(value string, least int) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < least {
		return 0, errors.New("want a whole number from " + strconv.Itoa(least))
	}
	return n, nil
}

// withTypes reads "pattern[:TYPE,...]" for an option.
func withTypes(option func(string, ...types.RRType) changeset.Option) func(string) changeset.Option {
	return func(value string) changeset.Option {
		pattern, list, typed := strings.Cut(value, ":")
		if !typed {
			return option(pattern)
		}
		var only []types.RRType
		for t := range strings.SplitSeq(list, ",") {
			only = append(only, types.RRType(t))
		}
		return option(pattern, only...)
	}
}
