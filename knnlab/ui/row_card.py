from knnlab.ui.row_preview import picture_markup as picture_markup
