package draw

// Margin is the number of columns that a Box takes from its content, and Frame
// the number of rows.
const (
	Margin = 4
	Frame  = 2
)

// A Box is a titled border around some lines.
type Box struct {
	Title Line
	// Note is shown at the right end of the bottom edge.
	Note Line
	// Body is cut off where it does not fit above Foot, which stays at the bottom.
	Body, Foot []Line
	FootTitle  Line
}

// Room returns how many lines of the Body a box of this height shows.
func (b Box) Room(height int) int {
	if len(b.Foot) > 0 {
		height -= len(b.Foot) + 1
	}
	return max(0, height-Frame)
}

// Draw returns exactly height lines of exactly this width.
func (b Box) Draw(width, height int) []Line {
	side, inner := Rule.Text("│"), width-Margin
	row := func(line Line) Line { return Join(side, Space(1), line.Fit(inner), Space(1), side) }

	lines := []Line{edge("╭", b.Title, nil, "╮", width)}
	for _, line := range Fill(b.Body, b.Room(height)) {
		lines = append(lines, row(line))
	}
	if len(b.Foot) == 0 {
		return Fill(append(lines, edge("╰", nil, b.Note, "╯", width)), height)
	}
	lines = append(lines, edge("├", b.FootTitle, b.Note, "┤", width))
	for _, line := range b.Foot {
		lines = append(lines, row(line))
	}
	return append(Fill(lines, height-1), edge("╰", nil, nil, "╯", width))
}

func edge(first string, left, right Line, last string, width int) Line {
	pad := func(text Line) Line {
		if len(text) == 0 {
			return nil
		}
		return Join(Space(1), text.Cut(width-Margin), Space(1))
	}
	left, right = pad(left), pad(right)
	return Join(Rule.Text(first), left, Rule.Repeat("─", width-2-left.Width()-right.Width()), right, Rule.Text(last))
}

// Fill cuts the lines off at this height, or adds blank ones.
func Fill(lines []Line, height int) []Line {
	filled := make([]Line, max(0, height))
	copy(filled, lines)
	return filled
}

// Beside puts two blocks side by side. The left one takes the given width.
func Beside(left []Line, width int, right []Line) []Line {
	height := max(len(left), len(right))
	lines, right := Fill(left, height), Fill(right, height)
	for i, line := range lines {
		lines[i] = Join(line.Fit(width), right[i])
	}
	return lines
}

// Bar returns a progress bar. Its two parts differ in weight as well as colour.
func Bar(done, total, width int) Line {
	full := min(width, width*done/max(1, total))
	return Join(Accent.Repeat("━", full), Rule.Repeat("─", width-full))
}
