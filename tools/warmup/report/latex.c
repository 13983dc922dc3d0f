/* A tabular for each table, to \input into a paper, and report.tex, which shows them with the figures. */
#include "tools/warmup/report/report.h"

/* pdfTeX stops at a letter that it has no font for, so there it shows the letter's number. */
static const char preamble[] = "\\providecommand{\\toprule}{\\hline}\\providecommand{\\midrule}{\\hline}"
                               "\\providecommand{\\bottomrule}{\\hline}%\n"
                               "\\providecommand{\\kilnchar}[2]{\\ifdefined\\Umathcode#2\\else[U+#1]\\fi}%\n";

/* A Latin letter with an accent that every font encoding has. */
static bool is_plain_letter(gunichar c)
{
    static const gunichar accents[] = {0x300, 0x301, 0x302, 0x303, 0x304, 0x306,
                                       0x307, 0x308, 0x30a, 0x30b, 0x30c, 0x327};
    gunichar letter, accent;
    if (c < 0x180 && g_unichar_decompose(c, &letter, &accent))
        for (size_t i = 0; i < G_N_ELEMENTS(accents); i++)
            if (accent == accents[i])
                return true;
    return g_utf8_strchr("ßæÆøØœŒłŁ", -1, c);
}

static const char *replacement(gunichar c)
{
    switch (c) {
    case '\\': return "\\textbackslash{}";
    case '~': return "\\textasciitilde{}";
    case '^': return "\\textasciicircum{}";
    case '<': return "\\textless{}";
    case '>': return "\\textgreater{}";
    case '|': return "\\textbar{}";
    case '"': return "\\texttt{\\char34}";
    case '$': return "\\ensuremath{\\$}";
    case '-': return "-{}"; /* these make ligatures, or are options of the \\ before them */
    case '`': return "{}`{}";
    case '\'': return "'{}";
    case '[': return "{[}";
    case '*': return "{*}";
    case 0xb1: return "\\ensuremath{\\pm}";
    case 0xb5: return "\\ensuremath{\\mu}";
    case 0xd7: return "\\ensuremath{\\times}";
    case 0x2013: return "--";
    default: return NULL;
    }
}

static void write_text(FILE *file, const char *text)
{
    g_autofree char *shown = printable(text);
    for (const char *at = shown; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        int size = g_utf8_next_char(at) - at;
        if (replacement(c))
            fputs(replacement(c), file);
        else if (c < 0x80 || is_plain_letter(c))
            fprintf(file, "%s%.*s", strchr("#%&_{}", *at) ? "\\" : "", size, at);
        else
            fprintf(file, "\\kilnchar{%04X}{%.*s}", c, size, at);
    }
}

static const char *column_type(const Table *table, guint column)
{
    enum { LONGEST_ON_ONE_LINE = 34 };
    if (column >= table->text_columns)
        return "r";
    EACH(GPtrArray, row, table->rows)
        if (g_utf8_strlen(row->pdata[column], -1) > LONGEST_ON_ONE_LINE)
            return "p{40mm}";
    return "l";
}

static void write_table(const Table *table, const char *folder, const char *name)
{
    FILE *file = file_create(folder, name);
    fprintf(file, "%s\\begin{tabular}{", preamble);
    EACH(char, heading, (GPtrArray *)table->rows->pdata[0])
        fputs(column_type(table, heading_index), file);
    fputs("}\n\\toprule\n", file);
    EACH(GPtrArray, row, table->rows) {
        EACH(char, text, row) {
            fputs(text_index ? " & " : "", file);
            write_text(file, text);
        }
        fputs(row_index ? " \\\\\n" : " \\\\\n\\midrule\n", file);
    }
    fputs("\\bottomrule\n\\end{tabular}\n", file);
    file_close(file, name);
}

void latex_write(const Analysis *analysis, const GPtrArray *figures, const char *folder)
{
    FILE *file = file_create(folder, "report.tex");
    fprintf(file,
            "\\documentclass{article}\n\\usepackage[margin=15mm]{geometry}\n\\usepackage{graphicx,longtable}\n"
            "\\IfFileExists{booktabs.sty}{\\usepackage{booktabs}}{}\n%s"
            "\\let\\tabular\\longtable \\let\\endtabular\\endlongtable %% so that a table may go on over pages\n"
            "\\setlength{\\parindent}{0pt}\n\\begin{document}\n\\small\n",
            preamble);
    g_autoptr(GPtrArray) tables = tables_build(analysis);
    EACH(Table, table, tables) {
        g_autofree char *name = g_strconcat(table->key, ".tex", NULL);
        write_table(table, folder, name);
        fprintf(file, "\\section*{%s}\n", table->title);
        write_text(file, table->caption);
        fprintf(file, "\n\n\\input{%s}\n", name);
    }
    EACH(char, text, analysis->notes) {
        write_text(file, text);
        fputs("\n\n", file);
    }
    EACH(Figure, figure, figures) {
        fprintf(file,
                "\\bigskip\n\\begin{minipage}{\\linewidth}\\centering\n"
                "\\includegraphics[width=\\linewidth,height=0.85\\textheight,keepaspectratio]{figures/%s.pdf}\n\n",
                figure->name);
        write_text(file, figure->caption);
        fputs("\n\\end{minipage}\n\n", file);
    }
    fputs("\\end{document}\n", file);
    file_close(file, "report.tex");
}
