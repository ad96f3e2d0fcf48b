package recordfile

// The limits bound the memory and the time of a reader, and of the planner
// after it. They leave room for 100,000 ordinary sets in each format.
const (
	maxBytes  = 128 << 20
	maxSets   = 250_000
	maxValues = 500_000
	maxFaults = 50 // and warnings of one kind

	// The YAML parser builds the whole tree, at some 200 bytes a node, before
	// anything in it can be counted. See countMarks.
	maxYAMLMarks = 1_500_000

	// Aliases and merges may expand a document to yamlSlack bytes plus yamlGrowth
	// times its size, counting each node as its text plus yamlNodeCost.
	yamlSlack     = 2 << 20
	yamlGrowth    = 32
	yamlNodeCost  = 16
	maxMergeDepth = 32

	// An entry of a saved plan is a step, a warning or a skipped name. Its items are those
	// of all its lists.
	maxPlanEntries = 500_000
	maxPlanItems   = 2_000_000

	maxFields         = 4096 // of one entry of a zone file
	maxIncludeDepth   = 8
	maxIncludes       = 1000
	maxGenerated      = 1 << 16 // records, of all $GENERATE lines together
	maxGeneratedBytes = 16 << 20
)

var (
	errTooLarge      = finalf("the text is over the limit of %d MiB", maxBytes>>20)
	errTooManySets   = finalf("there are more record sets than the limit of %d", maxSets)
	errTooManyValues = finalf("there are more values than the limit of %d", maxValues)
	errTooManyMarks  = finalf("the YAML is over the limit of %d keys, items, brackets and comments; use JSON", maxYAMLMarks)
	errPlanTooLong   = finalf("the plan is over the limit of %d steps and problems, or of %d list items in all", maxPlanEntries, maxPlanItems)
	errExpansion     = finalf("the YAML aliases and merges expand too far, or refer to themselves")
)

// A tally counts what a reader has made.
type tally struct {
	sets, values int
	bytes        int // of names and values that are longer than in the file
}

// check returns the error of the first limit that t is over.
func (t tally) check() error {
	switch {
	case t.sets > maxSets:
		return errTooManySets
	case t.values > maxValues:
		return errTooManyValues
	case t.bytes > maxBytes:
		return errTooLarge
	}
	return nil
}
