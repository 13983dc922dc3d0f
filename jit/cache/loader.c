#include "jit/cache/loader.h"

#include <gelf.h>
#include <string.h>

#include "jit/cache/code_space.h"
#include "jit/cache/machine.h"

static Elf_Data *section_data(const ObjectIndex *object, uint32_t section)
{
    return section && section < object->section_count ? elf_getdata(elf_getscn(object->elf, section), NULL) : NULL;
}

typedef struct {
    Elf_Data *relocations, *symbols;
    int next;
    GElf_Rela relocation;
    GElf_Sym symbol;
} Relocations;

static Relocations relocations_of(const ObjectIndex *object, uint32_t section)
{
    return (Relocations){.relocations = section_data(object, object->relocations[section]),
                         .symbols = section_data(object, object->symbols)};
}

static bool next_relocation(Relocations *r)
{
    if (!gelf_getrela(r->relocations, r->next++, &r->relocation))
        return false;
    if (!gelf_getsym(r->symbols, (int)GELF_R_SYM(r->relocation.r_info), &r->symbol))
        r->symbol = (GElf_Sym){0}; /* undefined and nameless, so linking fails */
    return true;
}

static const Piece *find_piece(const Image *image, uint32_t section)
{
    for (const Piece *piece = image->pieces.items; piece < image->pieces.items + image->pieces.count; piece++)
        if (piece->section == section)
            return piece;
    return NULL;
}

static bool add_piece(Arena *arena, Image *image, uint32_t section)
{
    const Elf_Data *data = section_data(image->object, section);
    if (!data || (data->d_size && !data->d_buf) || data->d_align > CODE_GRANULE_BYTES)
        return false;
    size_t alignment = data->d_align ? data->d_align : 1;
    uint32_t offset = (uint32_t)ALIGN_UP(image->size_bytes, alignment);
    VEC_PUSH(arena, image->pieces, (Piece){section, offset});
    image->size_bytes = offset + (uint32_t)data->d_size;
    return true;
}

bool image_plan(Arena *arena, const ObjectFile *object, uint32_t function, Image *image)
{
    const ObjectIndex *index = object->index;
    *image = (Image){.object = index};
    if (!index || function >= index->function_count || !add_piece(arena, image, index->functions[function].code))
        return false;
    for (uint32_t i = 0; i < image->pieces.count; i++)
        for (Relocations r = relocations_of(index, image->pieces.items[i].section); next_relocation(&r);) {
            uint32_t section = r.symbol.st_shndx;
            if (section != SHN_UNDEF && !find_piece(image, section) && !add_piece(arena, image, section))
                return false;
        }
    uint32_t exits = index->functions[function].exits;
    const Elf_Data *data = section_data(index, exits);
    if (data) {
        image->exits = data->d_buf;
        image->exits_bytes = data->d_size;
    }
    return !index->relocations[exits];
}

static bool resolve(const Image *image, const GElf_Sym *symbol, uintptr_t address, Holes holes, uint64_t *value)
{
    if (symbol->st_shndx != SHN_UNDEF) {
        *value = address + find_piece(image, symbol->st_shndx)->offset + symbol->st_value;
        return true;
    }
    const char *name = elf_strptr(image->object->elf, image->object->symbol_names, symbol->st_name);
    uint32_t hole;
    if (name_is_numbered(name, HOLE_PREFIX, holes.count, &hole)) {
        *value = holes.values[hole];
        return true;
    }
    *value = machine_exit_stub();
    return name && strcmp(name, EXIT_STUB_SYMBOL) == 0;
}

bool image_link(const Image *image, char *destination, uintptr_t address, Holes holes)
{
    for (const Piece *piece = image->pieces.items; piece < image->pieces.items + image->pieces.count; piece++) {
        const Elf_Data *data = section_data(image->object, piece->section);
        if (data->d_size)
            memcpy(destination + piece->offset, data->d_buf, data->d_size);
        for (Relocations r = relocations_of(image->object, piece->section); next_relocation(&r);) {
            size_t offset = piece->offset + r.relocation.r_offset;
            uint64_t value;
            if (r.relocation.r_offset >= data->d_size || !resolve(image, &r.symbol, address, holes, &value) ||
                !machine_relocate(GELF_R_TYPE(r.relocation.r_info), destination + offset, address + offset,
                                  value + (uint64_t)r.relocation.r_addend))
                return false;
        }
    }
    return true;
}
