export const PAGE_FILES: Record<string, [text: string, type: string]> = {};
