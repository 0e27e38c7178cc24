# Prints abidw's XML without the fields that lie where the baseline leaves a struct room to grow: from `reserved`
# on, within the same size; or past the end of fft_step, which only the library makes.
# Usage: awk -f room.awk BASELINE FILE
BEGIN { FS = "'" }

/<class-decl/ { type = $2 }
/<data-member/ { offset = $4 + 0 }

NR == FNR {
    if (/<var-decl name='reserved'/)
        room[type] = offset
    if (/<class-decl name='fft_step' size-in-bits/)
        room[type] = $4 + 0
    next
}

/<class-decl name='fft_step' size-in-bits/ && $4 + 0 > room[type] { sub(/size-in-bits='[0-9]*'/, "size-in-bits='" room[type] "'") }
/<data-member/ { is_in_room = type in room && offset >= room[type] }
!is_in_room
/<\/data-member/ { is_in_room = 0 }
