#include "jit/backend/object_file.h"

#include <ctype.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>

bool name_is_numbered(const char *name, const char *prefix, uint32_t limit, uint32_t *number)
{
    size_t length = strlen(prefix);
    if (!name || strncmp(name, prefix, length) != 0 || !isdigit((unsigned char)name[length]))
        return false;
    char *end;
    unsigned long value = strtoul(name + length, &end, 10);
    *number = (uint32_t)value;
    return !*end && value < limit;
}

static bool index_sections(ObjectIndex *index)
{
    size_t section_names;
    if (elf_getshdrstrndx(index->elf, &section_names) != 0)
        return false;
    for (uint32_t i = 1; i < index->section_count; i++) {
        const Elf64_Shdr *header = elf64_getshdr(elf_getscn(index->elf, i));
        if (!header)
            return false;
        const char *name = elf_strptr(index->elf, section_names, header->sh_name);
        uint32_t function;
        if (header->sh_type == SHT_SYMTAB) {
            index->symbols = i;
            index->symbol_names = header->sh_link;
        } else if (header->sh_type == SHT_RELA && header->sh_info < index->section_count) {
            index->relocations[header->sh_info] = i;
        } else if (name_is_numbered(name, EXITS_PREFIX, index->function_count, &function)) {
            index->functions[function].exits = i;
        } else if (name_is_numbered(name, LINES_PREFIX, index->function_count, &function)) {
            index->functions[function].lines = i;
        }
    }
    return index->symbols != 0;
}

static bool index_functions(ObjectIndex *index)
{
    Elf_Data *symbols = elf_getdata(elf_getscn(index->elf, index->symbols), NULL);
    uint32_t found = 0, function;
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(symbols, i, &symbol); i++)
        if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_value == 0 &&
            name_is_numbered(elf_strptr(index->elf, index->symbol_names, symbol.st_name), FUNCTION_PREFIX,
                             index->function_count, &function)) {
            index->functions[function].code = symbol.st_shndx;
            found++;
        }
    return found == index->function_count;
}

bool object_file_index(ObjectFile *object, uint32_t function_count)
{
    elf_version(EV_CURRENT);
    ObjectIndex *index = object->index = checked_calloc(1, sizeof *index);
    index->elf = elf_memory(object->bytes, object->size_bytes);
    size_t section_count;
    if (!index->elf || elf_getshdrnum(index->elf, &section_count) != 0 || section_count >= SHN_LORESERVE)
        return false;
    index->function_count = function_count;
    index->section_count = (uint32_t)section_count;
    index->functions = checked_calloc(function_count, sizeof *index->functions);
    index->relocations = checked_calloc(section_count, sizeof *index->relocations);
    return index_sections(index) && index_functions(index);
}

void object_file_free(ObjectFile *object)
{
    if (object->index) {
        elf_end(object->index->elf);
        free(object->index->functions);
        free(object->index->relocations);
        free(object->index);
    }
    free(object->bytes);
    *object = (ObjectFile){0};
}
