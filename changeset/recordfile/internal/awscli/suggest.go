package awscli

import "strings"

// closest returns the name that word is most likely a misspelling or a part
// of, or "" if none is near.
func closest(word string, names []string) string {
	const longest = 64 // no name is near a longer word, and distance is quadratic
	if len(word) > longest {
		return ""
	}
	word = strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(word))
	const near = 2
	best, bestDistance := "", near+1
	for _, name := range names {
		lower := strings.ToLower(name)
		d := editDistance(word, lower)
		if len(word) > 3 && strings.Contains(lower, word) {
			d = min(d, near)
		}
		if d < bestDistance && d < len(word) {
			best, bestDistance = name, d
		}
	}
	return best
}

// editDistance is the Levenshtein distance between the bytes of a and b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
