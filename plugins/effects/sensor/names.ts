/** The generator that brings a panorama to the strength of the studios. */
export const LEVELLED = "levelled panorama";
